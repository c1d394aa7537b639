package generator_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"

	"github.com/toolgen/toolgen/generator"
)

func ExampleGenerate() {
	result, err := generator.Generate(context.Background(), generator.Config{
		Dir:      "../examples/weather",
		Patterns: []string{"./..."},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, diagnostic := range result.Diagnostics {
		fmt.Println(diagnostic)
	}
	for _, file := range result.Files { // None if result.Failed().
		for _, tool := range file.Tools { // None for the contract.
			fmt.Println(filepath.Base(file.Path), "defines", tool.Name)
		}
	}
	// Output: tools_gen.go defines get_weather
}
