// Package openapi has tools that are the methods of a client from oapi-codegen.
package openapi

import _ "github.com/toolgen/toolgen/testdata/libraries/openapi/pets"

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
