// Package forecast holds the weather tools that the examples share. It knows a
// few cities and reports fixed sample data, so it needs no network.
package forecast

import (
	"context"
	"fmt"
	"strings"
)

//go:generate go tool toolgen

// Units is a temperature scale.
type Units string

// The scales that a report can use.
const (
	Celsius    Units = "celsius"
	Fahrenheit Units = "fahrenheit"
)

// Report is the weather in one city.
type Report struct {
	City        string  `json:"city"`
	Temperature float64 `json:"temperature"`
	Units       Units   `json:"units"`
	Conditions  string  `json:"conditions"`
	Source      string  `json:"source"` // Where the figures come from.
}

// GetWeather returns sample weather for a city. Use it for any question about
// temperature, rain or snow.
//
//toolgen:tool readonly
//toolgen:param units default=celsius
func GetWeather(
	ctx context.Context,
	city string, // City name, such as "Prague".
	units Units,
) (Report, error) {
	if err := ctx.Err(); err != nil {
		return Report{}, err
	}
	sample, err := findSample(city)
	if err != nil {
		return Report{}, err
	}
	temperature := sample.celsius
	if units == Fahrenheit {
		temperature = temperature*9/5 + 32
	}
	return Report{
		City:        city,
		Temperature: temperature,
		Units:       units,
		Conditions:  sample.conditions,
		Source:      "sample data, not a real observation",
	}, nil
}

type sample struct {
	names      []string // The English name comes first.
	celsius    float64
	conditions string
}

var samples = []sample{
	{[]string{"Ankara", "Анкара"}, 25, "sunny"},
	{[]string{"Irkutsk", "Иркутск"}, -15, "snow"},
	{[]string{"London", "Лондон"}, 10, "overcast"},
	{[]string{"Paris", "Париж"}, 15, "partly cloudy"},
	{[]string{"Prague", "Praha", "Прага"}, 5, "light rain"},
	{[]string{"San Francisco"}, 15, "fog"},
	{[]string{"Tokyo", "東京"}, 20, "clear"},
}

// Cities returns every name that there is sample data for.
func Cities() []string {
	var names []string
	for _, s := range samples {
		names = append(names, s.names...)
	}
	return names
}

// findSample takes a city as models write it: in any case, and perhaps with its
// country after a comma.
func findSample(city string) (sample, error) {
	wanted, _, _ := strings.Cut(city, ",")
	var known []string
	for _, s := range samples {
		for _, name := range s.names {
			if strings.EqualFold(name, strings.TrimSpace(wanted)) {
				return s, nil
			}
		}
		known = append(known, s.names[0])
	}
	return sample{}, fmt.Errorf("there is no sample data for %q; the known cities are %s", city, strings.Join(known, ", "))
}
