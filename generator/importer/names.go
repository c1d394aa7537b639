package importer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/toolname"
)

// interfaceName is the name of the interface that the user implements.
const interfaceName = "Tools"

// scope hands out names that are unique within it. For each name that is taken, it has the last number that was tried
// after that name, or 1.
type scope map[string]int

// take returns the first of the names that is free, or else the last with a number.
func (s scope) take(names ...string) string {
	name := names[len(names)-1]
	if i := slices.IndexFunc(names, func(name string) bool { return s[name] == 0 }); i >= 0 {
		name = names[i]
	}
	for base := name; s[name] > 0; {
		s[base]++
		name = base + strconv.Itoa(s[base])
	}
	s[name] = 1
	return name
}

// nameTools names each tool's method, and respells a name that some provider would refuse.
func (f *file) nameTools() {
	methods, names := scope{}, scope{}
	for _, t := range f.tools {
		names[t.name] = 1
	}
	for _, t := range f.tools {
		method := cmp.Or(goName(t.name), "Tool")
		if _, ok := describe(t.description, method, onMethod); !ok && strings.Contains(t.description, method) {
			method += "Tool" // The description starts with the name, which would be dropped as a lead-in.
		}
		t.method = methods.take(method)
		if toolname.Check([]string{t.name}) != nil {
			name := toolname.Respell(t.name)
			if len(name) > toolname.MaxLength || names[name] > 0 {
				name = name[:min(len(name), toolname.MaxLength-len("_99999"))] + "_"
				names[name] = max(names[name], 1) // So that a number follows.
			}
			name = names.take(name)
			f.lose(name, "", "it was named %q, which some providers refuse", t.name)
			t.name = name
		}
	}
}

// vagueWords say too little to name a type without their owner's name.
var vagueWords = strings.Fields(`Action Config Data Entry Field Item Key Kind Method Mode Name Option Options
	Param Params Result Tool Type Value`)

// nameTypes gives each type the name of what it holds. Where several want one name, it
// goes to the most used, and the others take their owner's name before it.
func (f *file) nameTypes() {
	f.names = scope{interfaceName: 1, model.Constructor(""): 1}
	words, candidates := map[*decl]string{}, map[string][]*decl{}
	for _, d := range f.decls {
		words[d] = cmp.Or(commonWord(d.uses), "Value")
		candidates[words[d]] = append(candidates[words[d]], d)
	}
	for word, decls := range candidates {
		d, isVague := winner(decls), slices.Contains(vagueWords, word)
		if d != nil && f.names[word] == 0 && (d.uses[0].isStated || !isVague) {
			d.name = f.names.take(word)
		}
	}
	for _, d := range f.decls {
		if d.name == "" {
			d.name = f.names.take(longerNames(d, words[d])...)
		}
	}
}

// winner returns the type that gets a name which several want: a tool's own arguments or result, one that the schema
// names so, or else the most used. It returns nil for a tie.
func winner(rivals []*decl) *decl {
	if i := slices.IndexFunc(rivals, func(d *decl) bool { return d.uses[0].owner == nil || d.uses[0].isStated }); i >= 0 {
		return rivals[i]
	}
	slices.SortStableFunc(rivals, func(a, b *decl) int { return len(b.uses) - len(a.uses) })
	if len(rivals) > 1 && len(rivals[0].uses) == len(rivals[1].uses) {
		return nil
	}
	return rivals[0]
}

// longerNames returns the names for a type whose own word is taken or vague, best first.
func longerNames(d *decl, word string) []string {
	first := d.uses[0]
	owner := first.tool.method
	if first.owner != nil && first.owner.argsOf == nil {
		owner = cmp.Or(first.owner.shared.name, owner)
	}
	switch {
	case first.owner == nil && !first.isStated:
		return []string{word}
	case first.isStated && first.isResult:
		return []string{word + "Result", first.tool.method + word}
	case first.isStated:
		return []string{first.tool.method + word}
	case d.variant != "":
		return []string{word + owner}
	case strings.HasSuffix(owner, word):
		return []string{owner + "Value"}
	}
	return []string{owner + word}
}

// commonWord returns the words that all uses end with, as Address for BillingAddress
// and ShippingAddress, or else the first use's.
func commonWord(uses []use) string {
	if uses[0].owner == nil || uses[0].isStated {
		return uses[0].word
	}
	common := model.Words(uses[0].word)
	for _, u := range uses[1:] {
		words := model.Words(u.word)
		for len(common) > len(words) || !slices.Equal(common, words[len(words)-len(common):]) {
			common = common[1:]
		}
	}
	return cmp.Or(strings.Join(common, ""), uses[0].word)
}

var initialisms = strings.Fields(`ACL AI API ARN ASCII AWS CI CPU CSS CSV CVE DB DNA DNS EOF GPS GPU GUID HTML HTTP
	HTTPS IAM IATA IBAN ID IP ISBN ISO JSON JWT LLM MCP MIME OS PDF PR RAM RGB RPC SDK SHA SKU SMS SMTP SQL SSH SSL TCP
	TLS TTL UDP UI UID URI URL UTC UTF8 UUID VAT VM XML YAML`)

// goName returns a name from JSON as an exported Go name, or "" if it has no letter or digit.
func goName(name string) string {
	if name = camelCase(name); name == "" {
		return ""
	}
	return model.Exported(name)
}

// camelCase joins the words of a name, each with a capital. It may start with a digit.
func camelCase(name string) string {
	if !strings.ContainsFunc(name, unicode.IsLower) {
		name = strings.ToLower(name) // Capitals do not mark the words of IN_PROGRESS.
	}
	var joined strings.Builder
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for part := range strings.FieldsFuncSeq(name, isSeparator) {
		for _, word := range model.Words(part) {
			upper := strings.ToUpper(word)
			switch stem := strings.TrimSuffix(upper, "S"); {
			case slices.Contains(initialisms, upper):
				joined.WriteString(upper)
			case slices.Contains(initialisms, stem):
				joined.WriteString(stem + "s")
			default:
				joined.WriteString(model.Capital(word))
			}
		}
	}
	return mixedCase.Replace(joined.String())
}

var mixedCase = strings.NewReplacer("Oauth", "OAuth", "Ipv", "IPv", "Graphql", "GraphQL", "Github", "GitHub")

// endings turns the end of a list's name into that of its items. The first that matches wins. Whole words lack their
// first letter, which may or may not be a capital.
var endings = []struct{ plural, singular string }{
	{"ovies", "ovie"}, {"ookies", "ookie"}, {"Series", "SeriesItem"}, {"series", "seriesItem"}, {"ies", "y"},
	{"sses", "ss"}, {"tuses", "tus"}, {"iases", "ias"}, {"ches", "ch"}, {"shes", "sh"}, {"xes", "x"},
	{"hildren", "hild"}, {"List", ""}, {"ss", "ssItem"}, {"us", "usItem"}, {"is", "isItem"}, {"s", ""},
}

// singular returns the name for one item of a list.
func singular(name string) string {
	for _, ending := range endings {
		if stem, ok := strings.CutSuffix(name, ending.plural); ok && stem+ending.singular != "" {
			return stem + ending.singular
		}
	}
	return name + "Item"
}

// signs has the words for symbols in an enum's value, which a Go name cannot hold.
var signs = strings.NewReplacer("<", " less ", ">", " greater ", "=", " equal ", "!", " not ", "+", " plus ",
	"*", " star ", "#", " sharp ", "%", " percent ", "$", " dollar ")

// operators has the words for punctuation at the start of a value, where it does not separate words.
var operators = strings.NewReplacer("-", " minus ", "/", " slash ", ",", " comma ", ";", " semicolon ")

// constantWords returns what follows the type's name in each of an enum's constants.
func constantWords(values []model.EnumValue) []string {
	words, areCodes := make([]string, len(values)), true
	for i, value := range values {
		words[i] = model.Literal{JSON: value.JSON}.Text()
		areCodes = areCodes && len(words[i]) <= 3 && strings.ToUpper(words[i]) == words[i]
	}
	for i, text := range words {
		// A hyphen inside a value separates its words, and one before it is a sign.
		rest := strings.TrimLeftFunc(text, unicode.IsPunct)
		words[i] = cmp.Or(camelCase(signs.Replace(operators.Replace(text[:len(text)-len(rest)])+rest)), "Other")
		if text == "" {
			words[i] = "Empty"
		} else if areCodes && strings.EqualFold(words[i], text) {
			words[i] = text // Such as USD.
		}
	}
	return words
}
