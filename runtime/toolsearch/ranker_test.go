package toolsearch

import (
	goruntime "runtime"
	"testing"
	"time"
	"weak"

	"github.com/stretchr/testify/assert"

	"github.com/toolgen/toolgen/runtime"
)

func TestIndexLivesAsLongAsItsToolset(t *testing.T) {
	deferred := []runtime.Definition{{Name: "a"}, {Name: "b"}}
	index := weak.Make(indexOf(deferred))
	goruntime.GC()
	assert.Same(t, index.Value(), indexOf(deferred))

	assert.Eventually(t, func() bool {
		goruntime.GC()
		return index.Value() == nil
	}, time.Minute, time.Millisecond)
}
