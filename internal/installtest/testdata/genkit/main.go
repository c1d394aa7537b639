// Genkit is an application on another framework, which needs an older invopop/jsonschema than the latest.
package main

//go:generate go tool toolgen

import (
	"fmt"

	"github.com/firebase/genkit/go/core"
)

// Add returns the sum of two numbers.
//
//toolgen:tool
func Add(a, b int) int { return a + b }

func main() { fmt.Println(core.InferSchemaMap(Add(2, 3))["type"]) }
