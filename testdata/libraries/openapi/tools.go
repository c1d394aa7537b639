// Package openapi has tools that are the methods of a client from oapi-codegen.
package openapi

import (
	"fmt"

	"github.com/oapi-codegen/nullable"

	_ "github.com/toolgen/toolgen/testdata/libraries/openapi/pets"
)

//go:generate go tool toolgen

// Lists the pets.
//
//toolgen:use pets.ClientWithResponses.ListPetsWithResponse name=list_pets readonly
//toolgen:result keep=name

// Returns a pet.
//
//toolgen:use pets.ClientWithResponses.GetPetWithResponse name=get_pet readonly

// Adds a pet.
//
//toolgen:use pets.ClientWithResponses.AddPetWithResponse name=add_pet
//toolgen:result JSON201 keep=name,born

// Removes a pet.
//
//toolgen:use pets.ClientWithResponses.DeletePetWithResponse name=delete_pet destructive

// Patch is a body as oapi-codegen writes it with the option nullable-type.
type Patch struct {
	Age nullable.Nullable[int] `json:"age,omitempty"`
}

// PatchPet says what a patch would do to the age.
//
//toolgen:tool
func PatchPet(patch Patch) string {
	switch {
	case !patch.Age.IsSpecified():
		return "left"
	case patch.Age.IsNull():
		return "cleared"
	}
	return fmt.Sprint("set to ", patch.Age.MustGet())
}
