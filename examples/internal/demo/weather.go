package demo

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/examples/internal/scripted"
	"github.com/toolgen/toolgen/examples/weather/forecast"
)

// WeatherQuestion is what the weather examples ask by default.
const WeatherQuestion = "What is the weather in Prague?"

// WeatherScript calls get_weather for each city in the question, and then puts
// the results into words.
func WeatherScript(request scripted.Request) (turn scripted.Turn) {
	if len(request.Results) > 0 {
		var sentences []string
		for _, result := range request.Results {
			sentences = append(sentences, describe(result.Text))
		}
		return scripted.Turn{Text: strings.Join(sentences, " ")}
	}
	for i, city := range citiesIn(request.Question) {
		arguments := map[string]string{"city": city}
		if strings.Contains(strings.ToLower(request.Question), string(forecast.Fahrenheit)) {
			arguments["units"] = string(forecast.Fahrenheit)
		}
		encoded, _ := json.Marshal(arguments) // Strings always encode.
		turn.Calls = append(
			turn.Calls,
			scripted.Call{ID: fmt.Sprint("call_", i), Name: "get_weather", Arguments: string(encoded)},
		)
	}
	return turn
}

// citiesIn returns the known cities in a question, or else its end as a guess.
func citiesIn(question string) []string {
	var cities []string
	for _, city := range forecast.Cities() {
		if strings.Contains(strings.ToLower(question), strings.ToLower(city)) {
			cities = append(cities, city)
		}
	}
	if len(cities) > 0 {
		return cities
	}
	parts := strings.Split(question, " in ")
	return []string{strings.Trim(parts[len(parts)-1], " ?!.")}
}

func describe(result string) string {
	var report forecast.Report
	if err := json.Unmarshal([]byte(result), &report); err != nil {
		return "I could not find out: " + strings.TrimPrefix(result, "Error: ") + "."
	}
	return fmt.Sprintf(
		"%s: %s, %g degrees %s (%s).",
		report.City,
		report.Conditions,
		report.Temperature,
		report.Units,
		report.Source,
	)
}
