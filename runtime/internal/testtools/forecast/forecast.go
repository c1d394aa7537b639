// Package forecast has the tool that the adapters' examples use.
package forecast

//go:generate go tool toolgen

// Units is a temperature scale.
type Units string

// The temperature scales.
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
}

// GetWeather returns sample weather for a city.
//
//toolgen:tool readonly
//toolgen:param units default=celsius
func GetWeather(
	city string, // City name, such as "Prague".
	units Units,
) Report {
	report := Report{City: city, Temperature: 5, Units: units, Conditions: "light rain"}
	if units == Fahrenheit {
		report.Temperature = report.Temperature*9/5 + 32
	}
	return report
}
