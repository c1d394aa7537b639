package testmodule

import "testing"

// AddLibrary makes the module example.org/lib with one file, lib/lib.go, and has the current module require it.
func AddLibrary(t testing.TB, source string) {
	t.Helper()
	Write(t, "lib/go.mod", "module example.org/lib\n\ngo 1.26.0\n")
	Write(t, "lib/lib.go", source)
	Write(t, "go.mod", Read(t, "go.mod")+"\nrequire example.org/lib v0.0.0\n\nreplace example.org/lib => ./lib\n")
}
