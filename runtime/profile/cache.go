package profile

import "sync"

// maxCached is about how many bytes the cache holds before it starts over.
const maxCached = 8 << 20

// rewrites serves the whole process, since a server often makes a new model, or
// filters its tools anew, for each request.
var rewrites cache

// cache holds rewritten schemas, since a loop sends the same ones at every step.
type cache struct {
	mutex   sync.RWMutex
	entries map[cacheKey]rewritten
	size    int
}

type cacheKey struct {
	profile Profile
	schema  string
}

// get returns a schema as the profile sends it.
func (c *cache) get(p Profile, schema []byte) (rewritten, error) {
	c.mutex.RLock()
	entry, ok := c.entries[cacheKey{p, string(schema)}]
	c.mutex.RUnlock()
	if ok {
		return entry, nil
	}
	entry, err := rewrite(schema, dialects[p])
	if err != nil {
		return entry, err
	}
	const overhead = 256 // For the map's entry and the counts.
	size := overhead + len(schema) + len(entry.text) + len(withNotes(entry.obstacle, entry.rootNotes))
	if size > maxCached {
		return entry, nil
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.entries == nil || c.size+size > maxCached {
		c.entries, c.size = map[cacheKey]rewritten{}, 0
	}
	c.entries[cacheKey{p, string(schema)}], c.size = entry, c.size+size
	return entry, nil
}
