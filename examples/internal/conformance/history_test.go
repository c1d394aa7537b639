package conformance

import (
	"errors"
	"math/rand/v2"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/geminitools"
	"github.com/toolgen/toolgen/runtime/provider"
	"github.com/toolgen/toolgen/runtime/toolsearch"
)

// Each conversation is stopped, saved, edited and moved to another provider or account at random.
func TestEveryHistoryCanBeSentAgain(t *testing.T) {
	service := new(strictService)
	server := httptest.NewServer(service)
	defer server.Close()
	search := &genai.GenerateContentConfig{Tools: []*genai.Tool{{GoogleSearch: &genai.GoogleSearch{}}}}
	models := []runtime.Model{
		anthropicModel(t, server.URL), anthropicModel(t, server.URL, provider.WithDeferredLoading()),
		responsesModel(t, server.URL), responsesModel(t, server.URL, provider.WithDeferredLoading()),
		geminitools.GenerateContent(geminiClient(t, server.URL), "gemini-2.0-flash", search),
		geminitools.GenerateContent(geminiClient(t, server.URL), "gemini-3-flash", search),
	}
	tools, err := toolsearch.Options{Limit: 1}.Defer(NewTools())
	require.NoError(t, err)

	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		service.change(func() { service.random = rand.New(rand.NewPCG(seed, 1)) })
		s, run := &scene{t: t, loop: runtime.Loop{Tools: tools}}, new(runtime.Run)
		next := []runtime.Message{runtime.User("Go.")}
		for round := range 8 {
			if round == 0 || random.IntN(3) == 0 {
				s.loop.Model = models[random.IntN(len(models))]
			}
			s.stream, s.loop.MaxSteps = random.IntN(2) == 0, 1+random.IntN(3)
			err := s.resume(run, next...)
			if !errors.Is(err, runtime.ErrPaused) && !errors.Is(err, runtime.ErrStepLimit) {
				require.NoError(t, err, "seed %d, round %d", seed, round)
			}
			run, next = savedAndOpened(t, run), nil
			switch pending := s.loop.Pending(run); {
			case err == nil || random.IntN(3) == 0:
				next = []runtime.Message{runtime.User("And now?")}
			case len(pending) > 0:
				for _, held := range pending {
					require.NoError(t, run.Approve(held.Call.Key))
				}
			}
			switch message := &run.Messages[random.IntN(len(run.Messages))]; {
			case random.IntN(6) == 0:
				service.change(func() { service.account++ })
			case random.IntN(3) == 0 && message.Role == runtime.RoleAssistant && !errors.Is(err, runtime.ErrPaused):
				message.Text = "Edited."
			}
		}
	}
}

func (s *strictService) change(apply func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	apply()
}
