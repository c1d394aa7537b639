package openaitools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// Support is a catalogue's answer to whether a model takes tools.
type Support string

// The answers of [SupportsTools].
const (
	Supported      Support = "yes"
	Unsupported    Support = "no"
	SupportUnknown Support = "unknown" // The catalogue lacks the model, or its parameters.
)

// SupportsTools asks a gateway's /models catalogue whether a model lists tools
// among its supported_parameters. It ignores capabilities.tools, which some
// gateways set for every model. With an error the answer is [SupportUnknown].
func SupportsTools(ctx context.Context, client openai.Client, model string) (Support, error) {
	var response *http.Response
	var body []byte
	if _, err := client.Models.List(ctx, option.WithResponseInto(&response), option.WithResponseBodyInto(&body)); err != nil {
		return SupportUnknown, cmp.Or(ctx.Err(), adapter.RequestError(response, err))
	}
	if !json.Valid(body) {
		return SupportUnknown, errors.New("the model catalogue is not JSON")
	}
	models := gjson.ParseBytes(body)
	if adapter.IsError(models.Get("error")) {
		return SupportUnknown, adapter.ServiceError(http.StatusOK, models.Raw, nil)
	}
	if !models.IsArray() {
		models = models.Get("data")
	}
	for entry := range adapter.Elements(models) {
		if parameters := entry.Get("supported_parameters"); entry.Get("id").Str == model && parameters.IsArray() {
			if parameters.Get(`#(=="tools")`).Exists() {
				return Supported, nil
			}
			return Unsupported, nil
		}
	}
	return SupportUnknown, nil
}
