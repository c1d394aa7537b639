package openaitools

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime/provider"
)

// Support is a catalogue's answer to whether a model takes tools.
type Support string

// The answers of [SupportsTools].
const (
	Supported      Support = "yes"
	Unsupported    Support = "no"
	SupportUnknown Support = "unknown" // The catalogue lacks the model, or its parameters.
)

// SupportsTools asks a gateway's /models catalogue whether a model lists tools among its supported_parameters. It
// ignores capabilities.tools, which some gateways set for every model. With an error the answer is [SupportUnknown].
func SupportsTools(ctx context.Context, client openai.Client, model string) (Support, error) {
	var reply provider.Reply
	var response *http.Response
	_, err := client.Models.List(ctx, option.WithMiddleware(reply.Do), option.WithResponseBodyInto(&response))
	if err != nil {
		return SupportUnknown, cmp.Or(ctx.Err(), reply.Explain(err))
	}
	reader := &catalogueReader{model: model, support: SupportUnknown}
	if err := reply.Read(response, reader); err != nil {
		return SupportUnknown, cmp.Or(ctx.Err(), fmt.Errorf("reading the model catalogue: %w", err))
	}
	return reader.support, nil
}

// catalogueReader looks for one model in a catalogue.
type catalogueReader struct {
	model   string
	support Support
}

// Whole takes the usual form, an object with a list.
func (r *catalogueReader) Whole(body string) error {
	for entry := range objects(gjson.Get(body, "data")) {
		r.add(entry)
	}
	return nil
}

// Event takes one entry of a catalogue that is a bare list.
func (r *catalogueReader) Event(entry string) error {
	r.add(gjson.Parse(entry))
	return nil
}

func (r *catalogueReader) add(entry gjson.Result) {
	parameters := entry.Get("supported_parameters")
	if r.support != SupportUnknown || entry.Get("id").Str != r.model || !parameters.IsArray() {
		return
	}
	if r.support = Unsupported; parameters.Get(`#(=="tools")`).Exists() {
		r.support = Supported
	}
}
