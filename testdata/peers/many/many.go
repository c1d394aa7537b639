// Package many has 128 tools, to show that the last is found as fast as the first.
package many

//go:generate go tool toolgen

// Args is what every tool takes.
type Args struct {
	Text string `json:"text"`
}

// Echo001 returns its text.
//
//toolgen:tool
func Echo001(args Args) string { return args.Text }

// Echo002 returns its text.
//
//toolgen:tool
func Echo002(args Args) string { return args.Text }

// Echo003 returns its text.
//
//toolgen:tool
func Echo003(args Args) string { return args.Text }

// Echo004 returns its text.
//
//toolgen:tool
func Echo004(args Args) string { return args.Text }

// Echo005 returns its text.
//
//toolgen:tool
func Echo005(args Args) string { return args.Text }

// Echo006 returns its text.
//
//toolgen:tool
func Echo006(args Args) string { return args.Text }

// Echo007 returns its text.
//
//toolgen:tool
func Echo007(args Args) string { return args.Text }

// Echo008 returns its text.
//
//toolgen:tool
func Echo008(args Args) string { return args.Text }

// Echo009 returns its text.
//
//toolgen:tool
func Echo009(args Args) string { return args.Text }

// Echo010 returns its text.
//
//toolgen:tool
func Echo010(args Args) string { return args.Text }

// Echo011 returns its text.
//
//toolgen:tool
func Echo011(args Args) string { return args.Text }

// Echo012 returns its text.
//
//toolgen:tool
func Echo012(args Args) string { return args.Text }

// Echo013 returns its text.
//
//toolgen:tool
func Echo013(args Args) string { return args.Text }

// Echo014 returns its text.
//
//toolgen:tool
func Echo014(args Args) string { return args.Text }

// Echo015 returns its text.
//
//toolgen:tool
func Echo015(args Args) string { return args.Text }

// Echo016 returns its text.
//
//toolgen:tool
func Echo016(args Args) string { return args.Text }

// Echo017 returns its text.
//
//toolgen:tool
func Echo017(args Args) string { return args.Text }

// Echo018 returns its text.
//
//toolgen:tool
func Echo018(args Args) string { return args.Text }

// Echo019 returns its text.
//
//toolgen:tool
func Echo019(args Args) string { return args.Text }

// Echo020 returns its text.
//
//toolgen:tool
func Echo020(args Args) string { return args.Text }

// Echo021 returns its text.
//
//toolgen:tool
func Echo021(args Args) string { return args.Text }

// Echo022 returns its text.
//
//toolgen:tool
func Echo022(args Args) string { return args.Text }

// Echo023 returns its text.
//
//toolgen:tool
func Echo023(args Args) string { return args.Text }

// Echo024 returns its text.
//
//toolgen:tool
func Echo024(args Args) string { return args.Text }

// Echo025 returns its text.
//
//toolgen:tool
func Echo025(args Args) string { return args.Text }

// Echo026 returns its text.
//
//toolgen:tool
func Echo026(args Args) string { return args.Text }

// Echo027 returns its text.
//
//toolgen:tool
func Echo027(args Args) string { return args.Text }

// Echo028 returns its text.
//
//toolgen:tool
func Echo028(args Args) string { return args.Text }

// Echo029 returns its text.
//
//toolgen:tool
func Echo029(args Args) string { return args.Text }

// Echo030 returns its text.
//
//toolgen:tool
func Echo030(args Args) string { return args.Text }

// Echo031 returns its text.
//
//toolgen:tool
func Echo031(args Args) string { return args.Text }

// Echo032 returns its text.
//
//toolgen:tool
func Echo032(args Args) string { return args.Text }

// Echo033 returns its text.
//
//toolgen:tool
func Echo033(args Args) string { return args.Text }

// Echo034 returns its text.
//
//toolgen:tool
func Echo034(args Args) string { return args.Text }

// Echo035 returns its text.
//
//toolgen:tool
func Echo035(args Args) string { return args.Text }

// Echo036 returns its text.
//
//toolgen:tool
func Echo036(args Args) string { return args.Text }

// Echo037 returns its text.
//
//toolgen:tool
func Echo037(args Args) string { return args.Text }

// Echo038 returns its text.
//
//toolgen:tool
func Echo038(args Args) string { return args.Text }

// Echo039 returns its text.
//
//toolgen:tool
func Echo039(args Args) string { return args.Text }

// Echo040 returns its text.
//
//toolgen:tool
func Echo040(args Args) string { return args.Text }

// Echo041 returns its text.
//
//toolgen:tool
func Echo041(args Args) string { return args.Text }

// Echo042 returns its text.
//
//toolgen:tool
func Echo042(args Args) string { return args.Text }

// Echo043 returns its text.
//
//toolgen:tool
func Echo043(args Args) string { return args.Text }

// Echo044 returns its text.
//
//toolgen:tool
func Echo044(args Args) string { return args.Text }

// Echo045 returns its text.
//
//toolgen:tool
func Echo045(args Args) string { return args.Text }

// Echo046 returns its text.
//
//toolgen:tool
func Echo046(args Args) string { return args.Text }

// Echo047 returns its text.
//
//toolgen:tool
func Echo047(args Args) string { return args.Text }

// Echo048 returns its text.
//
//toolgen:tool
func Echo048(args Args) string { return args.Text }

// Echo049 returns its text.
//
//toolgen:tool
func Echo049(args Args) string { return args.Text }

// Echo050 returns its text.
//
//toolgen:tool
func Echo050(args Args) string { return args.Text }

// Echo051 returns its text.
//
//toolgen:tool
func Echo051(args Args) string { return args.Text }

// Echo052 returns its text.
//
//toolgen:tool
func Echo052(args Args) string { return args.Text }

// Echo053 returns its text.
//
//toolgen:tool
func Echo053(args Args) string { return args.Text }

// Echo054 returns its text.
//
//toolgen:tool
func Echo054(args Args) string { return args.Text }

// Echo055 returns its text.
//
//toolgen:tool
func Echo055(args Args) string { return args.Text }

// Echo056 returns its text.
//
//toolgen:tool
func Echo056(args Args) string { return args.Text }

// Echo057 returns its text.
//
//toolgen:tool
func Echo057(args Args) string { return args.Text }

// Echo058 returns its text.
//
//toolgen:tool
func Echo058(args Args) string { return args.Text }

// Echo059 returns its text.
//
//toolgen:tool
func Echo059(args Args) string { return args.Text }

// Echo060 returns its text.
//
//toolgen:tool
func Echo060(args Args) string { return args.Text }

// Echo061 returns its text.
//
//toolgen:tool
func Echo061(args Args) string { return args.Text }

// Echo062 returns its text.
//
//toolgen:tool
func Echo062(args Args) string { return args.Text }

// Echo063 returns its text.
//
//toolgen:tool
func Echo063(args Args) string { return args.Text }

// Echo064 returns its text.
//
//toolgen:tool
func Echo064(args Args) string { return args.Text }

// Echo065 returns its text.
//
//toolgen:tool
func Echo065(args Args) string { return args.Text }

// Echo066 returns its text.
//
//toolgen:tool
func Echo066(args Args) string { return args.Text }

// Echo067 returns its text.
//
//toolgen:tool
func Echo067(args Args) string { return args.Text }

// Echo068 returns its text.
//
//toolgen:tool
func Echo068(args Args) string { return args.Text }

// Echo069 returns its text.
//
//toolgen:tool
func Echo069(args Args) string { return args.Text }

// Echo070 returns its text.
//
//toolgen:tool
func Echo070(args Args) string { return args.Text }

// Echo071 returns its text.
//
//toolgen:tool
func Echo071(args Args) string { return args.Text }

// Echo072 returns its text.
//
//toolgen:tool
func Echo072(args Args) string { return args.Text }

// Echo073 returns its text.
//
//toolgen:tool
func Echo073(args Args) string { return args.Text }

// Echo074 returns its text.
//
//toolgen:tool
func Echo074(args Args) string { return args.Text }

// Echo075 returns its text.
//
//toolgen:tool
func Echo075(args Args) string { return args.Text }

// Echo076 returns its text.
//
//toolgen:tool
func Echo076(args Args) string { return args.Text }

// Echo077 returns its text.
//
//toolgen:tool
func Echo077(args Args) string { return args.Text }

// Echo078 returns its text.
//
//toolgen:tool
func Echo078(args Args) string { return args.Text }

// Echo079 returns its text.
//
//toolgen:tool
func Echo079(args Args) string { return args.Text }

// Echo080 returns its text.
//
//toolgen:tool
func Echo080(args Args) string { return args.Text }

// Echo081 returns its text.
//
//toolgen:tool
func Echo081(args Args) string { return args.Text }

// Echo082 returns its text.
//
//toolgen:tool
func Echo082(args Args) string { return args.Text }

// Echo083 returns its text.
//
//toolgen:tool
func Echo083(args Args) string { return args.Text }

// Echo084 returns its text.
//
//toolgen:tool
func Echo084(args Args) string { return args.Text }

// Echo085 returns its text.
//
//toolgen:tool
func Echo085(args Args) string { return args.Text }

// Echo086 returns its text.
//
//toolgen:tool
func Echo086(args Args) string { return args.Text }

// Echo087 returns its text.
//
//toolgen:tool
func Echo087(args Args) string { return args.Text }

// Echo088 returns its text.
//
//toolgen:tool
func Echo088(args Args) string { return args.Text }

// Echo089 returns its text.
//
//toolgen:tool
func Echo089(args Args) string { return args.Text }

// Echo090 returns its text.
//
//toolgen:tool
func Echo090(args Args) string { return args.Text }

// Echo091 returns its text.
//
//toolgen:tool
func Echo091(args Args) string { return args.Text }

// Echo092 returns its text.
//
//toolgen:tool
func Echo092(args Args) string { return args.Text }

// Echo093 returns its text.
//
//toolgen:tool
func Echo093(args Args) string { return args.Text }

// Echo094 returns its text.
//
//toolgen:tool
func Echo094(args Args) string { return args.Text }

// Echo095 returns its text.
//
//toolgen:tool
func Echo095(args Args) string { return args.Text }

// Echo096 returns its text.
//
//toolgen:tool
func Echo096(args Args) string { return args.Text }

// Echo097 returns its text.
//
//toolgen:tool
func Echo097(args Args) string { return args.Text }

// Echo098 returns its text.
//
//toolgen:tool
func Echo098(args Args) string { return args.Text }

// Echo099 returns its text.
//
//toolgen:tool
func Echo099(args Args) string { return args.Text }

// Echo100 returns its text.
//
//toolgen:tool
func Echo100(args Args) string { return args.Text }

// Echo101 returns its text.
//
//toolgen:tool
func Echo101(args Args) string { return args.Text }

// Echo102 returns its text.
//
//toolgen:tool
func Echo102(args Args) string { return args.Text }

// Echo103 returns its text.
//
//toolgen:tool
func Echo103(args Args) string { return args.Text }

// Echo104 returns its text.
//
//toolgen:tool
func Echo104(args Args) string { return args.Text }

// Echo105 returns its text.
//
//toolgen:tool
func Echo105(args Args) string { return args.Text }

// Echo106 returns its text.
//
//toolgen:tool
func Echo106(args Args) string { return args.Text }

// Echo107 returns its text.
//
//toolgen:tool
func Echo107(args Args) string { return args.Text }

// Echo108 returns its text.
//
//toolgen:tool
func Echo108(args Args) string { return args.Text }

// Echo109 returns its text.
//
//toolgen:tool
func Echo109(args Args) string { return args.Text }

// Echo110 returns its text.
//
//toolgen:tool
func Echo110(args Args) string { return args.Text }

// Echo111 returns its text.
//
//toolgen:tool
func Echo111(args Args) string { return args.Text }

// Echo112 returns its text.
//
//toolgen:tool
func Echo112(args Args) string { return args.Text }

// Echo113 returns its text.
//
//toolgen:tool
func Echo113(args Args) string { return args.Text }

// Echo114 returns its text.
//
//toolgen:tool
func Echo114(args Args) string { return args.Text }

// Echo115 returns its text.
//
//toolgen:tool
func Echo115(args Args) string { return args.Text }

// Echo116 returns its text.
//
//toolgen:tool
func Echo116(args Args) string { return args.Text }

// Echo117 returns its text.
//
//toolgen:tool
func Echo117(args Args) string { return args.Text }

// Echo118 returns its text.
//
//toolgen:tool
func Echo118(args Args) string { return args.Text }

// Echo119 returns its text.
//
//toolgen:tool
func Echo119(args Args) string { return args.Text }

// Echo120 returns its text.
//
//toolgen:tool
func Echo120(args Args) string { return args.Text }

// Echo121 returns its text.
//
//toolgen:tool
func Echo121(args Args) string { return args.Text }

// Echo122 returns its text.
//
//toolgen:tool
func Echo122(args Args) string { return args.Text }

// Echo123 returns its text.
//
//toolgen:tool
func Echo123(args Args) string { return args.Text }

// Echo124 returns its text.
//
//toolgen:tool
func Echo124(args Args) string { return args.Text }

// Echo125 returns its text.
//
//toolgen:tool
func Echo125(args Args) string { return args.Text }

// Echo126 returns its text.
//
//toolgen:tool
func Echo126(args Args) string { return args.Text }

// Echo127 returns its text.
//
//toolgen:tool
func Echo127(args Args) string { return args.Text }

// Echo128 returns its text.
//
//toolgen:tool
func Echo128(args Args) string { return args.Text }
