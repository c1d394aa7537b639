package library

import (
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/descriptor"
	"github.com/toolgen/toolgen/generator/internal/load"
)

// Descriptors finds the descriptors of protobuf messages, and reads each file's once.
type Descriptors struct {
	program *load.Program
	files   map[*ast.File]descriptor.File
}

// NewDescriptors returns the descriptors of a program's messages.
func NewDescriptors(program *load.Program) *Descriptors {
	return &Descriptors{program, map[*ast.File]descriptor.File{}}
}

// of returns the descriptor of a message, which is in the Go file that declares its type.
func (d *Descriptors) of(t *types.Named) (descriptor.Message, error) {
	pkg := d.program.Package(t.Obj())
	source := pkg.FileAt(d.program.SourcePos(t.Obj()))
	if source != nil && d.files[source] == nil {
		file, err := descriptor.Parse(rawDescriptor(source, pkg.Source().Info))
		if err != nil {
			return nil, fmt.Errorf("has a descriptor that cannot be read: %w", err)
		}
		d.files[source] = file
	}
	message, found := d.files[source][t.Obj().Name()]
	if !found {
		return nil, errors.New("has no descriptor in its file")
	}
	return message, nil
}

// rawDescriptor returns the serialized descriptor in a file of protoc-gen-go, or nil. Releases
// have written it as a string constant, and as a list of bytes.
func rawDescriptor(file *ast.File, info *types.Info) (raw []byte) {
	var expression ast.Expr
	for _, decl := range file.Decls {
		if general, ok := decl.(*ast.GenDecl); ok && len(general.Specs) == 1 {
			spec, ok := general.Specs[0].(*ast.ValueSpec)
			if ok && len(spec.Values) == 1 && strings.HasSuffix(spec.Names[0].Name, "_rawDesc") {
				expression = spec.Values[0]
			}
		}
	}
	if expression == nil {
		return nil
	}
	if value := info.Types[expression].Value; value != nil && value.Kind() == constant.String {
		return []byte(constant.StringVal(value))
	}
	for node := range ast.Preorder(expression) {
		if literal, ok := node.(*ast.BasicLit); ok {
			octet, _ := constant.Uint64Val(constant.ToInt(constant.MakeFromLiteral(literal.Value, literal.Kind, 0)))
			raw = append(raw, byte(octet))
		}
	}
	return raw
}
