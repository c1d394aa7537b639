package descriptor_test

import (
	"encoding/binary"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/generator/internal/descriptor"
)

func number(field, value uint64) string {
	return string(binary.AppendUvarint(binary.AppendUvarint(nil, field<<3), value))
}

func nested(field uint64, parts ...string) string {
	content := strings.Join(parts, "")
	return string(binary.AppendUvarint(binary.AppendUvarint(nil, field<<3|2), uint64(len(content)))) + content
}

func field(name string, n uint64, more ...string) string {
	return nested(2, nested(1, name), number(3, n), strings.Join(more, ""))
}

var shelf = nested(2, "shelf") + nested(4,
	nested(1, "Book"),
	field("title", 1, nested(8, number(1052, 5), number(1052, 2))),
	field("code", 2, nested(8, nested(1052, "\x02\x04"))),
	field("isbn", 3, number(9, 0), nested(8, number(1052, 2))),
	field("pages", 4, number(9, 1), number(17, 1), nested(8, number(1052, 3))),
	field("cover", 5, number(5, 11), nested(6, ".shelf.Book.Cover"), nested(8, nested(21, number(5, 2)))),
	field("back", 6, number(5, 11), nested(6, ".shelf.Book.Cover"), nested(8, nested(21, number(5, 2), number(1, 3)))),
	nested(3, nested(1, "Cover")),
	nested(8, nested(1, "id")), nested(8, nested(1, "_pages")),
)

func TestParse(t *testing.T) {
	file, err := descriptor.Parse([]byte(shelf))
	require.NoError(t, err)
	assert.Equal(t, descriptor.File{
		"Book": {
			1: {Name: "title", Required: true},
			2: {Name: "code", Required: true, InputOnly: true},
			3: {Name: "isbn", Oneof: "id"},
			4: {Name: "pages", OutputOnly: true},
			5: {Name: "Cover"},
			6: {Name: "back", Required: true},
		},
		"Book_Cover": {},
	}, file)

	_, err = descriptor.Parse([]byte(shelf[:len(shelf)-1]))
	assert.ErrorContains(t, err, "wire format")
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(shelf))
	f.Fuzz(func(t *testing.T, data []byte) {
		if file, err := descriptor.Parse(data); err == nil {
			assert.LessOrEqual(t, len(file), len(data)/2)
		}
	})
}
