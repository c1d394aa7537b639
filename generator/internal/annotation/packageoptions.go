package annotation

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/report"
)

// PackageOptions is what the //toolgen:package directives of a package say.
type PackageOptions struct {
	RequiredByTag      bool     // A struct's field is optional unless a keyword or a tag requires it.
	NameTags           []string // The tags that give a field's wire name, in order of precedence.
	Validator          string   // The name of the package's validator, or none.
	ValidatorPos       token.Pos
	IgnoresLibraryTags bool
}

var packageOptionTable = []option[PackageOptions]{
	{"required", "tagged", setRequired, "A struct's field is required only if a keyword or a tag says so."},
	{"names", "TAG,TAG", setNameTags, "The tags that give a field's name; the first that is present wins."},
	{"validator", "NAME", setValidator, "What enforces the other rules of validate and binding tags; none ignores those."},
	{"tags", "none", setTags, `Other libraries' tags, such as minimum:"1", are not keywords.`},
}

func setRequired(options *PackageOptions, value string) error {
	if value != "tagged" {
		return fmt.Errorf("required=%s is not known; write required=tagged, or remove it for the usual rule", value)
	}
	options.RequiredByTag = true
	return nil
}

func setNameTags(options *PackageOptions, value string) error {
	tags := strings.Split(value, ",")
	if slices.ContainsFunc(tags, func(tag string) bool { return tag == "" || strings.ContainsAny(tag, " \t:\"") }) {
		return fmt.Errorf("names=%s is not a list of struct tags; write their keys, as in names=json,form", value)
	}
	options.NameTags = tags
	return nil
}

// NoValidator says that validate and binding tags are not rules.
const NoValidator = "none"

func setValidator(options *PackageOptions, value string) error {
	if options.Validator = value; value == "" {
		return errors.New("validator is empty; give a name, or none")
	}
	return nil
}

func setTags(options *PackageOptions, value string) error {
	if value != "none" {
		return fmt.Errorf("tags=%s is not known; write tags=none, or remove it to have other libraries' tags read", value)
	}
	options.IgnoresLibraryTags = true
	return nil
}

// ReadPackageOptions reads the //toolgen:package directives in a package's top-level comments.
func ReadPackageOptions(log *report.Log, comments []*ast.CommentGroup) PackageOptions {
	var settings []Setting
	for _, d := range Directives("package", comments...) {
		more, whole := d.Settings(log)
		if whole && len(more) == 0 {
			log.Errorf(d.Pos, "//toolgen:package has no options; add some, or remove it")
		}
		settings = append(settings, more...)
	}
	options := PackageOptions{NameTags: []string{"json"}}
	options.ValidatorPos = SetOptions(log, packageOptionTable, &options, settings)["validator"]
	return options
}

// NameTag reads the first of the package's name tags that a field has. Whichever tag that is, json:"-" still hides the
// field.
func (o PackageOptions) NameTag(log *report.Log, tag reflect.StructTag, pos token.Pos) JSONTag {
	fromJSON := readJSONTag(log, tag, pos)
	switch key := o.NamingKey(tag); {
	case fromJSON.Ignored || key == "json":
		return fromJSON
	case key == "":
		return JSONTag{}
	case tag.Get(key) == "-":
		return JSONTag{Ignored: true}
	default:
		return parseNameTag(tag.Get(key), pos)
	}
}

// NamingKey returns the first of the package's names= that a tag has, or "".
func (o PackageOptions) NamingKey(tag reflect.StructTag) string {
	for _, key := range o.NameTags {
		if _, ok := tag.Lookup(key); ok {
			return key
		}
	}
	return ""
}
