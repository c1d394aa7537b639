package tooltest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/preview"
)

// Report is what [Eval] found.
type Report struct {
	Passed int           // The trials that passed.
	Failed int           // The trials that failed.
	Usage  runtime.Usage // The tokens of all requests.

	details string // A paragraph for each case that failed a trial.
}

// String returns the totals. For each case that failed, it also says how often, and gives the most frequent things
// that the model did instead, with their faults.
func (r Report) String() string {
	return fmt.Sprintf("%d of %d trials passed, with %d input and %d output tokens.%s",
		r.Passed, r.Passed+r.Failed, r.Usage.Input, r.Usage.Output, r.details)
}

// The limits that keep a report short enough for a pull request.
const (
	maxKinds     = 3 // Of failure, for one case.
	maxFaults    = 3 // For one kind of failure.
	maxLineBytes = 200
)

// failure is what a model did in place of the wanted turn.
type failure struct {
	kind   string // Failures of the same kind and with the same faults are counted together.
	shown  string
	faults []string
}

func textFailure(text string) *failure {
	return &failure{kind: "no call", shown: "no call: " + spell.Quote(text)}
}

// turnFailure counts an error by its cause, since a service's words may quote the turn and so differ each time.
func turnFailure(cause, err error) *failure {
	if _, ok := errors.AsType[*runtime.ServiceError](err); ok {
		err = fmt.Errorf("%w: %w", cause, err)
	}
	return &failure{kind: cause.Error(), shown: err.Error()}
}

func callsFailure(calls []preview.Call, faults []string) *failure {
	var names, shown []string
	for _, call := range calls {
		names, shown = append(names, call.Tool), append(shown, call.Tool+" "+call.Arguments)
	}
	slices.Sort(names)
	return &failure{kind: strings.Join(names, " "), shown: strings.Join(shown, " and "), faults: faults}
}

func newReport(cases []Case, outcomes [][]outcome) Report {
	var report Report
	var spent runtime.Run
	var details strings.Builder
	for position, trials := range outcomes {
		var failures []*failure
		passed := 0
		for _, trial := range trials {
			spent.Steps = append(spent.Steps, trial.steps...)
			if trial.failure != nil {
				failures = append(failures, trial.failure)
			} else if trial.judged {
				passed++
			}
		}
		report.Passed += passed
		report.Failed += len(failures)
		if len(failures) > 0 {
			c := cases[position]
			fmt.Fprintf(&details, "\n\nCase %d failed %d of %d: %s\n  want %s",
				position+1, len(failures), passed+len(failures), spell.Quote(c.label()), oneLine(describe(c.Want)))
			writeFailures(&details, failures)
		}
	}
	report.Usage, report.details = spent.Usage(), details.String()
	return report
}

func describe(wanted Turn) string {
	if len(wanted.Calls) == 0 {
		return "no call"
	}
	var calls []string
	for _, call := range wanted.Calls {
		calls = append(calls, call.Name+" "+call.Arguments)
	}
	return strings.Join(calls, " and ")
}

// writeFailures writes one failure of each kind with its count, the most frequent first.
func writeFailures(out *strings.Builder, failures []*failure) {
	var kinds []*failure
	counts := map[*failure]int{}
	for _, f := range failures {
		i := slices.IndexFunc(kinds, func(k *failure) bool { return k.kind == f.kind && slices.Equal(k.faults, f.faults) })
		if i < 0 {
			i, kinds = len(kinds), append(kinds, f)
		}
		counts[kinds[i]]++
	}
	slices.SortStableFunc(kinds, func(a, b *failure) int { return counts[b] - counts[a] })
	others := len(failures)
	for _, f := range kinds[:min(len(kinds), maxKinds)] {
		others -= counts[f]
		fmt.Fprintf(out, "\n  %d× %s", counts[f], oneLine(f.shown))
		for _, fault := range f.faults[:min(len(f.faults), maxFaults)] {
			fmt.Fprintf(out, "\n     - %s", oneLine(fault))
		}
		if more := len(f.faults) - maxFaults; more > 0 {
			fmt.Fprintf(out, "\n     - and %d more", more)
		}
	}
	if others > 0 {
		fmt.Fprintf(out, "\n  %d× something else", others)
	}
}

// oneLine shortens text that a model may have written, and keeps it from breaking a line or driving a terminal.
func oneLine(text string) string {
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
	if text = strings.ToValidUTF8(text, "\uFFFD"); len(text) > maxLineBytes {
		return spell.Cut(text, maxLineBytes) + "…"
	}
	return text
}
