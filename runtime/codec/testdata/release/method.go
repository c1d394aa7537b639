package release

import "time"

// Clock is the receiver of a tool.
type Clock struct{ Zone string }

// Reading has the kinds of result that the other tools lack.
type Reading struct {
	Zone   string                `json:"zone"`
	Delays map[time.Duration]int `json:"delays"`
	Ratio  float64               `json:"ratio,string"`
}

// Read returns the clock's state.
//
//toolgen:tool name=read_clock set=Clock
func (c *Clock) Read(delay time.Duration) Reading {
	return Reading{Zone: c.Zone, Delays: map[time.Duration]int{delay: 1}, Ratio: 0.5}
}
