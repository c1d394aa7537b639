module github.com/toolgen/toolgen/runtime/openaitools

go 1.26.0

require (
	github.com/openai/openai-go/v3 v3.105.0
	github.com/toolgen/toolgen v0.0.0-20270102102009-edbc6ebf596b
	github.com/stretchr/testify v1.10.0
	github.com/tidwall/gjson v1.20.1
)

require (
	github.com/coder/websocket v1.8.15 // indirect
	github.com/davecgh/go-spew v1.1.1 // indirect
	github.com/pmezard/go-difflib v1.0.0 // indirect
	github.com/tidwall/match v1.1.1 // indirect
	github.com/tidwall/pretty v1.2.1 // indirect
	github.com/tidwall/sjson v1.2.5 // indirect
	gopkg.in/yaml.v3 v3.0.1 // indirect
)

replace github.com/toolgen/toolgen => ../..
