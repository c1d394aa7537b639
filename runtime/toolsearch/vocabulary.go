package toolsearch

import (
	"fmt"
	"regexp"
	"strings"
)

// stopWords say nothing about which tool is meant: the grammar of English, Russian and Czech, and the words with which
// people ask for anything. Many of them are rare in descriptions, where a match would count for much.
// A Czech word that is also an English noun, such as "pod", is not among them.
var stopWords = setOf(strings.Fields(`
	a about above after again all also am an and any are aren as at be because been before being below between both but
	by can cannot could couldn d did didn do does doesn doing don down during each either for from further had has have
	having he her here hers him his how i if in into is isn it its itself just ll m may me might mine more most much
	must my myself no nor not of off on once only onto or other our ours out over own re s shall she should so some
	such t than that the their theirs them then there these they this those through to too under until up upon us ve
	very via was wasn we were what when where whether which while who whom whose why will with within would you your
	yours
	able actually anything appreciate assist help hello hey hi kindly know let like maybe need ok okay please really
	something sure tell thank thanks want wanted wish

	а без бы был была были было быть в вам вас во вот все вы где да для до его ее её если есть же за и из или их к как
	какая какие какое какой ко когда ли мне мной мои мой мою моя мы на нам нас не нет но о об он она они от по под при
	про с со так также то у уже чем что чтобы эта эти это этот эту я
	можешь можете можно надо нужно пожалуйста привет спасибо хочу

	aby ani až bude by bych byl byla bylo do jak jaká jaké jaký jako je jeho jejich jsem jsou k kde kdy když ke
	která které který mi mně moje moji mou můj na nebo o od po podle pro při s se si tak také tento u v ve z za ze
	že
	ahoj chci děkuji můžeš můžete potřebuji prosím
`)...)

// synonyms gives the stems that mean about the same as a stem. It holds only the verbs for the operations that every
// API has, for which each API picks one word and a query may pick another.
var synonyms = synonymsOf(
	"get fetch retrieve read show view display",
	"search find lookup locate look query",
	"list show enumerate",
	"create add new make",
	"update edit modify change set",
	"delete remove erase",
	"run execute trigger start launch",
	"calculate compute",
)

// valueKinds bridges a gap between questions and tools: a question holds a value, or asks for one, where a tool names
// its kind.
var valueKinds = []struct {
	word    string
	pattern *regexp.Regexp
}{
	{"url", regexp.MustCompile(`https?://|\bwww\.`)},
	{"email", regexp.MustCompile(`\w@[\w-]+\.\w`)},
	{"ip", regexp.MustCompile(`\b\d{1,3}(\.\d{1,3}){3}\b`)},
	{"file", regexp.MustCompile(`\w\.(txt|md|pdf|docx?|xlsx?|csv|json|ya?ml|xml|html|png|jpe?g|zip|log)\b`)},
	{"year", regexp.MustCompile(`\b(1\d|20)\d\d\b`)},
	{"date", regexp.MustCompile(`(?i)\d[-/]\d\d?[-/]\d|\b(when|today|tomorrow|yesterday|` +
		`(mon|tues|wednes|thurs|fri|satur|sun)day|` +
		`january|february|march|april|may \d+|june|july|august|september|october|november|december)\b`)},
	{"time", regexp.MustCompile(`(?i)\d:\d\d|\d ?[ap]m\b|\bwhen\b`)},
	{"location", regexp.MustCompile(`(?i)\b(where|near|nearby)\b`)},
	{"currency", regexp.MustCompile(`\p{Sc}`)},
	{"percentage", regexp.MustCompile(`\d ?%`)},
}

// maxInitials is the length of the longest initialism that is matched with a tool's name.
const maxInitials = 4

// initialismPattern finds such as "PR" and "PRs", which may stand for the words "pull request".
var initialismPattern = regexp.MustCompile(fmt.Sprintf(`\b([A-Z]{2,%d})s?\b`, maxInitials))

func synonymsOf(groups ...string) map[string][]string {
	synonyms := map[string][]string{}
	for _, group := range groups {
		for word := range strings.FieldsSeq(group) {
			for other := range strings.FieldsSeq(group) {
				if other != word {
					synonyms[stem(word)] = append(synonyms[stem(word)], stem(other))
				}
			}
		}
	}
	return synonyms
}
