// Package resolve turns Go types into the model's, with their keywords applied and their hidden fields left out.
//
// A [Walker] goes through a type. What differs between arguments and results is in its [direction].
package resolve

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/library"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/rules"
	"github.com/toolgen/toolgen/generator/internal/scope"
)

// Resolver turns the Go types of one package's tools into the model.
type Resolver struct {
	*scope.Scope
	// Arguments and Results resolve types in the two directions.
	Arguments, Results *Walker

	options   annotation.PackageOptions
	overrides overrides
	// reached has the positions of the keywords that a tool has reached.
	reached  map[token.Pos]bool
	rules    *rules.Checker
	searches searches
	messages *library.Descriptors
	// typeKeywords has the keywords of the declarations that have been read.
	typeKeywords map[*types.TypeName]annotation.List
	// deferred has the checks that need every type to be complete.
	deferred  []func()
	hostFuncs map[string]string // The full names of from= functions, by their short ones.
	// unknownEnums has the values whose type has a constant that cannot be evaluated.
	unknownEnums map[*model.Type]bool
	// reportedForeign has the places that a mistake in another module was reported at.
	reportedForeign map[token.Pos]bool
	// expansions counts how often each struct has been resolved in place, within the
	// current tool or declaration.
	expansions map[*types.Struct]int
	tooLarge   bool // A type has passed a limit on its size, so no more are resolved.
}

// New returns the resolver of a package. It reads the directives in the package's top-level comments that hold
// for all of its tools.
func New(s *scope.Scope, comments []*ast.CommentGroup) *Resolver {
	r := &Resolver{
		Scope:           s,
		options:         annotation.ReadPackageOptions(s.Log, comments),
		messages:        library.NewDescriptors(s.Program),
		typeKeywords:    map[*types.TypeName]annotation.List{},
		reached:         map[token.Pos]bool{},
		hostFuncs:       map[string]string{},
		unknownEnums:    map[*model.Type]bool{},
		reportedForeign: map[token.Pos]bool{},
		expansions:      map[*types.Struct]int{},
	}
	r.readOverrides(comments)
	r.rules, r.searches = rules.NewChecker(s, r.options), r.newSearches()
	r.Arguments = r.newWalker(r.newHiding(annotation.HidesFromArguments, "set"))
	r.Results = r.newWalker(r.newHiding(annotation.HidesFromResults, "write"))
	r.Arguments.direction, r.Results.direction = arguments{r.Arguments}, results{r.Results}
	return r
}

// StartTool starts the count of a tool's size.
func (r *Resolver) StartTool() { clear(r.expansions) }

// Later runs a check once every type is complete.
func (r *Resolver) Later(check func()) { r.deferred = append(r.deferred, check) }

// Finish completes a package once all of its tools' types have been resolved.
func (r *Resolver) Finish(pkg *model.Package) {
	r.markHostWork()
	r.rules.Finish(pkg)
	r.requireChecked(pkg.Tools)
	for _, check := range r.deferred {
		check()
	}
	r.reportOmissible(pkg.Tools)
	pkg.IgnoresLibraryTags = r.options.IgnoresLibraryTags
	pkg.HiddenFromReflection = r.listHiddenFields(pkg.Tools)
	r.outlineResults(pkg.Tools)
}

// argumentsOf returns the type of each tool's arguments, which is nil after a mistake.
func argumentsOf(tools []*model.Tool) (all []*model.Type) {
	for _, tool := range tools {
		all = append(all, tool.Args)
	}
	return all
}

// resultsOf returns the type of each tool's result, which is nil if the tool has none.
func resultsOf(tools []*model.Tool) (all []*model.Type) {
	for _, tool := range tools {
		all = append(all, tool.Result)
	}
	return all
}
