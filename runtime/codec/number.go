package codec

// numeral is what one scan learns of a JSON number.
type numeral struct {
	// If the number is short, its magnitude is mantissa / 10^scale.
	mantissa uint64
	scale    int
	negative bool
	isShort  bool // It has at most 19 digits and no exponent.
}

// scanNumber reads the JSON number at text[pos:]. If there is none, end is pos.
func scanNumber(text string, pos int) (n numeral, end int) {
	first := pos
	if uint(pos) < uint(len(text)) && text[pos] == '-' {
		n.negative = true
		first++
	}
	end, n.mantissa = scanDigits(text, first, 0)
	digits := end - first
	if digits == 0 || digits > 1 && text[first] == '0' {
		return n, pos
	}
	if point := end; point+1 < len(text) && text[point] == '.' && isDigit(text[point+1]) {
		end, n.mantissa = scanDigits(text, point+1, n.mantissa)
		n.scale = end - point - 1
	}
	n.isShort = digits+n.scale <= 19
	if end+1 < len(text) && isExponentMark(text[end]) {
		exponent := end + 1
		if text[exponent] == '+' || text[exponent] == '-' {
			exponent++
		}
		if exponentEnd, _ := scanDigits(text, exponent, 0); exponentEnd > exponent {
			end, n.isShort = exponentEnd, false
		}
	}
	return n, end
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func isExponentMark(c byte) bool { return c|0x20 == 'e' }

// scanDigits appends the digits at text[pos:] to value, and returns where they end.
func scanDigits(text string, pos int, value uint64) (end int, _ uint64) {
	for ; uint(pos) < uint(len(text)) && isDigit(text[pos]); pos++ {
		value = value*10 + uint64(text[pos]-'0')
	}
	return pos, value
}

// readNumber reads a number as the token. If the next value is something else, it
// records that want was expected and returns false.
func (d *Decoder) readNumber(want string) (_ numeral, ok bool) {
	n, end := scanNumber(d.text, d.pos)
	if end > d.pos {
		d.markToken(d.pos, end)
		d.pos = end
		return n, true
	}
	if !d.unquoteScalar(want, isNumber) {
		return n, false
	}
	n, _ = scanNumber(d.token(), 0)
	return n, true
}

func isNumber(text string) bool {
	_, end := scanNumber(text, 0)
	return end > 0 && end == len(text)
}
