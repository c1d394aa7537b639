package protobuf

import (
	"math"
	"math/rand/v2"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"
)

// author makes messages at random.
type author struct{ *rand.Rand }

func newAuthor(seed uint64) author { return author{rand.New(rand.NewPCG(seed, 1))} }

func pick[T any](a author, values ...T) T { return values[a.IntN(len(values))] }

// like returns a random message of the same type as prototype.
func (a author) like(prototype proto.Message) proto.Message {
	message := prototype.ProtoReflect().New()
	a.fill(message, 1)
	return message.Interface()
}

func (a author) fill(message protoreflect.Message, depth int) {
	switch known := message.Interface().(type) {
	case *timestamppb.Timestamp:
		known.Seconds, known.Nanos = a.Int64N(1<<34)-1<<32, pick(a, 0, a.Int32N(1e9))
		return
	case *durationpb.Duration:
		known.Seconds, known.Nanos = a.Int64N(315e9), pick(a, 0, a.Int32N(1e9))
		return
	case *fieldmaskpb.FieldMask:
		known.Paths = []string{"display_name", "voucher.by_number"}[:a.IntN(3)]
		return
	case *structpb.Value:
		value, _ := structpb.NewValue(pick[any](a, nil, 1.5, "a b", true, []any{nil, map[string]any{"a": 1}}))
		known.Kind = value.Kind
		return
	}
	fields := message.Descriptor().Fields()
	for i := range fields.Len() {
		if field := fields.Get(i); field.Cardinality() == protoreflect.Required || depth < 4 && a.IntN(2*depth*depth) == 0 {
			a.fillField(message, field, depth)
		}
	}
}

func (a author) fillField(message protoreflect.Message, field protoreflect.FieldDescriptor, depth int) {
	switch {
	case field.IsMap():
		for entries := message.Mutable(field).Map(); a.IntN(3) > 0; {
			key := a.value(field.MapKey(), protoreflect.Value{}, depth).MapKey()
			entries.Set(key, a.value(field.MapValue(), entries.NewValue(), depth))
		}
	case field.IsList():
		for list := message.Mutable(field).List(); a.IntN(3) > 0; {
			list.Append(a.value(field, list.NewElement(), depth))
		}
	default:
		message.Set(field, a.value(field, message.NewField(field), depth))
	}
}

// value returns a value for the field. If that is a message, it fills in empty.
func (a author) value(field protoreflect.FieldDescriptor, empty protoreflect.Value, depth int) protoreflect.Value {
	bits := pick(a, 0, math.MaxUint64, 1<<63, 1<<31, a.Uint64()>>a.IntN(64))
	switch field.Kind() {
	case protoreflect.BoolKind:
		return protoreflect.ValueOf(bits%2 == 1)
	case protoreflect.Int32Kind:
		return protoreflect.ValueOf(int32(bits))
	case protoreflect.Uint32Kind:
		return protoreflect.ValueOf(uint32(bits))
	case protoreflect.Int64Kind, protoreflect.Sint64Kind:
		return protoreflect.ValueOf(int64(bits))
	case protoreflect.Fixed64Kind:
		return protoreflect.ValueOf(bits)
	case protoreflect.FloatKind:
		return protoreflect.ValueOf(float32(a.NormFloat64() * math.Pow10(a.IntN(60)-30)))
	case protoreflect.DoubleKind:
		return protoreflect.ValueOf(a.NormFloat64() * math.Pow10(a.IntN(60)-30))
	case protoreflect.StringKind:
		return protoreflect.ValueOf(pick(a, "", "Ada, Lovelace", `a\" b\`, "žluť <&> 日本\n"))
	case protoreflect.BytesKind:
		return protoreflect.ValueOf([]byte("\xfb\xff\xfe photo")[:a.IntN(9)])
	case protoreflect.EnumKind:
		values := field.Enum().Values()
		return protoreflect.ValueOf(values.Get(a.IntN(values.Len())).Number())
	default:
		a.fill(empty.Message(), depth+1)
		return empty
	}
}
