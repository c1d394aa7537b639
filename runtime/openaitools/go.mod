module github.com/toolgen/toolgen/runtime/openaitools

go 1.26.0

require (
	github.com/openai/openai-go/v3 v3.105.0
	github.com/stretchr/testify v1.12.1
	github.com/tidwall/gjson v1.20.1
)

require (
	github.com/tidwall/match v1.1.1 // indirect
	github.com/tidwall/pretty v1.2.1 // indirect
	github.com/tidwall/sjson v1.2.5 // indirect
	go.yaml.in/yaml/v3 v3.0.6 // indirect
)

require (
	github.com/coder/websocket v1.8.15 // indirect
	github.com/toolgen/toolgen v0.0.0-20270102050742-30a8d3996774
	golang.org/x/net v0.63.0 // indirect
	golang.org/x/text v0.44.0 // indirect
)

replace github.com/toolgen/toolgen => ../..
