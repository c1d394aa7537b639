package release

// Wide has more fields than a word has bits.
type Wide struct {
	F00 int `json:"f00"`
	F01 int `json:"f01,omitzero"`
	F02 int `json:"f02,omitzero"`
	F03 int `json:"f03,omitzero"`
	F04 int `json:"f04,omitzero"`
	F05 int `json:"f05,omitzero"`
	F06 int `json:"f06,omitzero"`
	F07 int `json:"f07,omitzero"`
	F08 int `json:"f08,omitzero"`
	F09 int `json:"f09,omitzero"`
	F10 int `json:"f10,omitzero"`
	F11 int `json:"f11,omitzero"`
	F12 int `json:"f12,omitzero"`
	F13 int `json:"f13,omitzero"`
	F14 int `json:"f14,omitzero"`
	F15 int `json:"f15,omitzero"`
	F16 int `json:"f16,omitzero"`
	F17 int `json:"f17,omitzero"`
	F18 int `json:"f18,omitzero"`
	F19 int `json:"f19,omitzero"`
	F20 int `json:"f20,omitzero"`
	F21 int `json:"f21,omitzero"`
	F22 int `json:"f22,omitzero"`
	F23 int `json:"f23,omitzero"`
	F24 int `json:"f24,omitzero"`
	F25 int `json:"f25,omitzero"`
	F26 int `json:"f26,omitzero"`
	F27 int `json:"f27,omitzero"`
	F28 int `json:"f28,omitzero"`
	F29 int `json:"f29,omitzero"`
	F30 int `json:"f30,omitzero"`
	F31 int `json:"f31,omitzero"`
	F32 int `json:"f32,omitzero"`
	F33 int `json:"f33,omitzero"`
	F34 int `json:"f34,omitzero"`
	F35 int `json:"f35,omitzero"`
	F36 int `json:"f36,omitzero"`
	F37 int `json:"f37,omitzero"`
	F38 int `json:"f38,omitzero"`
	F39 int `json:"f39,omitzero"`
	F40 int `json:"f40,omitzero"`
	F41 int `json:"f41,omitzero"`
	F42 int `json:"f42,omitzero"`
	F43 int `json:"f43,omitzero"`
	F44 int `json:"f44,omitzero"`
	F45 int `json:"f45,omitzero"`
	F46 int `json:"f46,omitzero"`
	F47 int `json:"f47,omitzero"`
	F48 int `json:"f48,omitzero"`
	F49 int `json:"f49,omitzero"`
	F50 int `json:"f50,omitzero"`
	F51 int `json:"f51,omitzero"`
	F52 int `json:"f52,omitzero"`
	F53 int `json:"f53,omitzero"`
	F54 int `json:"f54,omitzero"`
	F55 int `json:"f55,omitzero"`
	F56 int `json:"f56,omitzero"`
	F57 int `json:"f57,omitzero"`
	F58 int `json:"f58,omitzero"`
	F59 int `json:"f59,omitzero"`
	F60 int `json:"f60,omitzero"`
	F61 int `json:"f61,omitzero"`
	F62 int `json:"f62,omitzero"`
	F63 int `json:"f63"`
	F64 int `json:"f64"`
	F65 int `json:"f65,omitzero"`
	F66 int `json:"f66,omitzero"`
	F67 int `json:"f67,omitzero"`
	F68 int `json:"f68,omitzero"`
	F69 int `json:"f69" jsonschema:"default=69"`
}

// EchoWide returns its arguments.
//
//toolgen:tool name=wide set=Echo
func EchoWide(v Wide) Wide { return v }
