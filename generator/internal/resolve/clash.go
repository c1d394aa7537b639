package resolve

import (
	"fmt"
	"slices"
	"strings"
)

// This file decides among the fields of a struct that have one name.

// contests reports whether m and another field with the same own name compete for that name. A field with name= does
// not.
func (m member) contests(other member) bool {
	return m.Renamed == "" && other.Renamed == "" && !m.IsSame(other.Member)
}

// claimName follows encoding/json: m must be the least deeply embedded field of its name or, at one depth, the only
// field that a tag names. It warns of a tie. People redact a field by shadowing it, so name= does not bring a shadowed
// field back.
func (w results) claimName(m *member, sameName []member) bool {
	rank := func(m member) int {
		if m.json.Name != "" {
			return 2 * len(m.Path)
		}
		return 2*len(m.Path) + 1
	}
	if slices.ContainsFunc(sameName, func(other member) bool {
		return len(other.Path) < len(m.Path) || m.contests(other) && rank(other) < rank(*m)
	}) {
		return false
	}
	ties := func(other member) bool { return m.contests(other) && rank(other) == rank(*m) }
	if slices.ContainsFunc(sameName, ties) {
		w.Warnf(m.site.Pos, "two fields at one depth are named %q, so both are left out, as encoding/json does; rename one",
			m.name())
		return false
	}
	return true
}

// claimName lets a less deeply embedded field take the place of m, as Go does. It adds the other fields at m's own
// depth to m.rivals, which are a mistake unless keep= leaves the name out. A field that the host fills is a rival too,
// since a client may send either field.
func (arguments) claimName(m *member, sameName []member) bool {
	for _, other := range sameName {
		switch isSet := other.hiddenBy == "" || strings.HasPrefix(other.hiddenBy, "from="); {
		case !m.contests(other):
		case len(other.Path) < len(m.Path):
			return false
		case len(other.Path) == len(m.Path) && isSet:
			m.rivals = append(m.rivals, other)
		}
	}
	return true
}

// checkNoClash reports whether m has no rival among the kept arguments and the fields that the host fills. A clash is
// an error, which is reported once, at the first of its fields.
func (w arguments) checkNoClash(m member, kept []member, u Site) bool {
	rivals := slices.DeleteFunc(slices.Clone(m.rivals), func(rival member) bool {
		return rival.hiddenBy == "" && !slices.ContainsFunc(kept, func(k member) bool { return k.IsSame(rival.Member) })
	})
	isReported := slices.ContainsFunc(rivals, func(rival member) bool {
		return rival.hiddenBy == "" && slices.Compare(rival.Index, m.Index) < 0
	})
	if len(rivals) > 0 && !isReported {
		w.errorIn(w.enter(u, "."+m.goPath(), m.Field().Var),
			fmt.Sprintf("its name %q is also that of %s, so one of the two would be lost", m.name(), rivals[0].goPath()),
			"rename one, or mark one skip")
	}
	return len(rivals) == 0
}

// checkRenamed reports a name= that gives one of the visible fields the name of another.
func (r *Resolver) checkRenamed(visible []member) {
	for _, m := range visible {
		name, isRenamed := m.annotations.Find("name")
		if !isRenamed {
			continue
		}
		for _, other := range visible {
			if other.name() == m.name() && !m.IsSame(other.Member) {
				r.Errorf(name.Pos, "name=%s is also the name of the field %s; choose another, or mark %[2]s skip",
					name.Value, other.goPath())
			}
		}
	}
}

// goPath returns the Go names that lead to m, such as Paging.Page.
func (m member) goPath() string {
	names := make([]string, len(m.Path))
	for i, field := range m.Path {
		names[i] = field.Name()
	}
	return strings.Join(names, ".")
}
