package generator_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/runtime"
)

var update = flag.Bool("update", false, "rewrite what the scenarios expect")

// scenario is a file of testdata/scenarios, whose README describes the format.
type scenario struct {
	name, path string
	archive    *txtar.Archive

	diagnostics []string
	files       []generator.File
	session     session
}

// session is what a scenario's compiled tools are asked, and what they answer.
type session struct {
	Calls       []runtime.Call
	Results     []runtime.Result
	Definitions []runtime.Definition
}

// TestScenarios does each step for all the scenarios at once, since starting the
// go command is most of the cost.
func TestScenarios(t *testing.T) {
	paths, err := filepath.Glob("../testdata/scenarios/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	var valid, invalid []*scenario
	for _, path := range paths {
		s := &scenario{name: strings.TrimSuffix(filepath.Base(path), ".txtar"), path: path}
		s.archive, err = txtar.ParseFile(path)
		require.NoError(t, err)
		// This enlists the scenarios that -run selects. They go on when the steps are done.
		t.Run(s.name, func(t *testing.T) {
			if s.section("calls") != nil {
				valid = append(valid, s)
			} else {
				invalid = append(invalid, s)
			}
			t.Parallel()
			s.check(t)
		})
	}
	app := newApp(t)
	for _, s := range slices.Concat(valid, invalid) {
		s.extract(t, app)
	}
	if len(invalid) > 0 {
		assert.Empty(t, generateAll(t, app, invalid).Files, "after an error")
	}
	if len(valid) > 0 {
		result := generateAll(t, app, valid)
		require.False(t, result.Failed(), "%s", result.Diagnostics)
		app.save(t, result)
		app.goCommand(t, "", append([]string{"vet"}, patterns(valid)...)...)
		runAll(t, app, valid)
		checkStable(t, app, valid)
	}
}

func (s *scenario) section(name string) *txtar.File {
	if i := slices.IndexFunc(s.archive.Files, func(f txtar.File) bool { return f.Name == name }); i >= 0 {
		return &s.archive.Files[i]
	}
	return nil
}

func (s *scenario) extract(t *testing.T, app module) {
	for _, file := range s.archive.Files {
		if rest, ok := strings.CutPrefix(file.Name, "lib/"); ok {
			app.write(t, "../lib/"+s.name+"/"+rest, string(file.Data))
		} else if strings.HasSuffix(file.Name, ".go") {
			app.write(t, s.name+"/"+file.Name, string(file.Data))
		}
	}
}

func patterns(scenarios []*scenario) (all []string) {
	for _, s := range scenarios {
		all = append(all, "./"+s.name+"/...")
	}
	return all
}

// generateAll gives each scenario its share of one run's files and diagnostics.
func generateAll(t *testing.T, app module, scenarios []*scenario) generator.Result {
	result := app.generate(t, patterns(scenarios)...)
	claimed := 0
	for _, s := range scenarios {
		local := strings.NewReplacer(
			filepath.ToSlash(app.path(s.name))+"/", "",
			filepath.ToSlash(app.path("../lib/"+s.name)), "lib",
		)
		for _, d := range result.Diagnostics {
			if path := filepath.ToSlash(d.Position.Filename); local.Replace(path) != path {
				d.Position.Filename = local.Replace(path)
				s.diagnostics, claimed = append(s.diagnostics, d.String()+"\n"), claimed+1
			}
		}
		for _, file := range result.Files {
			if path := filepath.ToSlash(file.Path); local.Replace(path) != path {
				s.files = append(s.files, file)
			}
		}
	}
	assert.Len(t, result.Diagnostics, claimed, "some are outside the scenarios")
	return result
}

// checkStable generates again. Now the packages compile, so their imports come
// from export data. A package among several is also generated alone.
func checkStable(t *testing.T, app module, scenarios []*scenario) {
	runs := [][]string{patterns(scenarios)}
	for _, s := range scenarios {
		if len(s.files) > 2 { // Each package has two files.
			runs = append(runs, []string{"./" + s.name})
		}
	}
	for _, run := range runs {
		files := app.generate(t, run...).Files
		assert.NotEmpty(t, files, run)
		for _, file := range files {
			assert.Equal(t, string(file.Existing), string(file.Content), file.Path)
		}
	}
}

const driver = `package main

import (
	"context"
	"encoding/json"
	"os"

	"github.com/toolgen/toolgen/runtime"
%s)

func main() {
	var sessions []struct {
		Calls       []runtime.Call
		Results     []runtime.Result
		Definitions []runtime.Definition
	}
	if err := json.NewDecoder(os.Stdin).Decode(&sessions); err != nil {
		panic(err)
	}
	for i, tools := range []*runtime.Toolset{%s} {
		s := &sessions[i]
		s.Definitions = tools.Definitions()
		for _, call := range s.Calls {
			s.Results = append(s.Results, tools.Dispatch(context.Background(), call))
		}
	}
	json.NewEncoder(os.Stdout).Encode(sessions)
}
`

// runAll links the scenarios into one program, which answers their calls.
func runAll(t *testing.T, app module, scenarios []*scenario) {
	var imports, toolsets string
	var sessions []*session
	for i, s := range scenarios {
		constructor := "NewTools"
		if strings.Contains(string(txtar.Format(s.archive)), "\nfunc Toolset() ") {
			constructor = "Toolset"
		}
		imports += fmt.Sprintf("\ts%d \"example.com/app/%s\"\n", i, s.name)
		toolsets += fmt.Sprintf("s%d.%s(), ", i, constructor)
		for _, line := range s.callLines() {
			name, arguments, _ := strings.Cut(line[len("> "):], " ")
			s.session.Calls = append(s.session.Calls, runtime.Call{Name: name, Arguments: arguments})
		}
		sessions = append(sessions, &s.session)
	}
	app.write(t, "driver/main.go", fmt.Sprintf(driver, imports, toolsets))
	input, err := json.Marshal(sessions)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal([]byte(app.goCommand(t, string(input), "run", "./driver")), &sessions))
}

func (s *scenario) callLines() []string {
	return slices.DeleteFunc(strings.Split(string(s.section("calls").Data), "\n"), func(line string) bool {
		return !strings.HasPrefix(line, "> ") && !strings.HasPrefix(line, "! ")
	})
}

func (s *scenario) check(t *testing.T) {
	if s.section("stderr") != nil || len(s.diagnostics) > 0 {
		s.expect(t, "stderr", strings.Join(s.diagnostics, ""))
	}
	if s.section("calls") == nil {
		require.NotEmpty(t, s.diagnostics, "a scenario has calls or mistakes")
		return
	}
	require.NotEmpty(t, s.session.Results, "the tools did not run")
	var transcript, definitions strings.Builder
	for i, line := range s.callLines() {
		result := s.session.Results[i]
		content := result.Content
		if _, faults, ok := strings.Cut(content, "the tool did not run.\n"); ok {
			content = "refused\n" + faults
		}
		fmt.Fprintf(&transcript, "%s\n%s\n", line, content)
		for _, media := range result.Media {
			fmt.Fprintf(&transcript, "media: %s, %d bytes\n", media.MIMEType, len(media.Data))
		}
		s.checkAgainstSchemas(t, s.session.Calls[i], result, line[0] == '!')
	}
	s.expect(t, "calls", transcript.String())
	if s.section("definitions") != nil {
		for _, d := range s.files[0].Tools {
			fmt.Fprintf(&definitions, "%s: %q\n%s\n", d.Name, d.Description, d.Parameters)
			assert.Contains(t, encode(t, s.session.Definitions), encode(t, d.Definition), "the compiled definition differs")
		}
		s.expect(t, "definitions", definitions.String())
	}
	if s.section("tools_gen.go.golden") != nil {
		s.expect(t, "tools_gen.go.golden", s.withOwnHiddenFields(string(s.files[0].Content)))
	}
}

// withOwnHiddenFields takes the fields of other scenarios out of the list in generated code, since all the scenarios of
// a run are in one module.
func (s *scenario) withOwnHiddenFields(code string) string {
	const start, end = "codec.NewHidden(\n", "\n)"
	before, rest, found := strings.Cut(code, start)
	if !found {
		return code
	}
	list, after, _ := strings.Cut(rest, end)
	own := slices.DeleteFunc(strings.Split(list, "\n"), func(line string) bool {
		return !strings.Contains(line, "/"+s.name+".")
	})
	return before + start + strings.Join(own, "\n") + end + after
}

func encode(t *testing.T, value any) string {
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}

// checkAgainstSchemas has an independent validator judge a call and its result.
func (s *scenario) checkAgainstSchemas(t *testing.T, call runtime.Call, result runtime.Result, beyondSchema bool) {
	i := slices.IndexFunc(s.session.Definitions, func(d runtime.Definition) bool { return d.Name == call.Name })
	require.GreaterOrEqual(t, i, 0, "no tool is named %s", call.Name)
	definition := s.session.Definitions[i]
	verdict := validate(t, definition.Parameters, call.Arguments)
	switch asSent := result.Outcome != runtime.NotRun && len(result.Repairs) == 0; {
	case beyondSchema:
		assert.True(t, verdict == nil && !asSent, "only the decoder should refuse %s", call.Arguments)
	case asSent:
		assert.NoError(t, verdict, "only the decoder takes %s", call.Arguments)
	default:
		assert.Error(t, verdict, "only the schema takes %s", call.Arguments)
	}
	if result.Outcome == runtime.Succeeded && string(definition.Output) != "null" {
		assert.NoError(t, validate(t, definition.Output, result.Content))
	}
}

func validate(t *testing.T, schema []byte, value string) error {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(string(schema)))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	require.NoError(t, compiler.AddResource("mem:schema", document))
	compiled, err := compiler.Compile("mem:schema")
	require.NoError(t, err)
	instance, err := jsonschema.UnmarshalJSON(strings.NewReader(value))
	require.NoError(t, err, value)
	return compiled.Validate(instance)
}

// expect compares a section with what came out, or with -update rewrites it.
func (s *scenario) expect(t *testing.T, name, got string) {
	section := s.section(name)
	require.NotNil(t, section, "there is no %s section for:\n%s", name, got)
	if *update {
		section.Data = []byte(got)
		require.NoError(t, os.WriteFile(s.path, txtar.Format(s.archive), 0o666))
	}
	assert.Equal(t, strings.ReplaceAll(string(section.Data), "\r\n", "\n"), got, name)
}
