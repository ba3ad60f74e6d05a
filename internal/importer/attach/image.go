package attach

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	_ "image/gif" // the four formats that model APIs take
	_ "image/jpeg"
	_ "image/png"
	"strings"

	_ "golang.org/x/image/webp"

	"github.com/overrule/overrule/internal/data/run"
)

// maxPixels keeps a small file from unpacking into gigabytes.
const maxPixels = 100_000_000

// AddScreenshot adds to step the image at a path or in a data: URL.
func (a *Attacher) AddScreenshot(step *run.Step, source string) {
	data, err := a.imageBytes(source)
	var format string
	if err == nil {
		format, err = checkImage(data)
	}
	switch {
	case err == nil:
		stored := run.Image{Hash: a.put(data), MediaType: "image/" + format}
		step.Screenshots = append(step.Screenshots, stored)
	case strings.HasPrefix(source, "data:"):
		a.Brokenf("an inline screenshot %v", err)
	default:
		a.Brokenf("the screenshot %.200q %v", source, err)
	}
}

func (a *Attacher) imageBytes(source string) ([]byte, error) {
	if strings.HasPrefix(source, "data:") {
		_, encoded, _ := strings.Cut(source, ",")
		data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "=\r\n"))
		if err != nil {
			return nil, errors.New("is not valid base64")
		}
		return data, nil
	}
	if strings.Contains(source, "://") {
		return nil, errors.New("is an address, and nothing is fetched")
	}
	name, err := a.locate(source)
	if err != nil {
		return nil, err
	}
	if a.Allow != nil && !a.Allow(name) {
		return nil, errors.New("holds the run's outcome")
	}
	return readFile(a.Root, name)
}

// checkImage names the format of an image that is whole.
func checkImage(data []byte) (string, error) {
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return "", errors.New("is not a PNG, JPEG, GIF or WebP image")
	}
	if int64(size.Width)*int64(size.Height) > maxPixels {
		return "", errors.New("has more than 100 million pixels")
	}
	if format == "png" && intactPNG(data) {
		return format, nil
	}
	if _, _, err := image.Decode(bytes.NewReader(data)); err != nil {
		return "", errors.New("is damaged or cut short")
	}
	return format, nil
}

// intactPNG checks the checksum of every chunk, which finds damage many times faster than decoding.
func intactPNG(data []byte) bool {
	const signature, framing = 8, 12
	hasPixels := false
	for rest := data[signature:]; len(rest) >= framing; {
		length := int64(binary.BigEndian.Uint32(rest))
		if length > int64(len(rest)-framing) {
			return false
		}
		body := rest[4 : 8+length]
		if crc32.ChecksumIEEE(body) != binary.BigEndian.Uint32(rest[8+length:]) {
			return false
		}
		switch string(body[:4]) {
		case "IDAT":
			hasPixels = true
		case "IEND":
			return hasPixels
		}
		rest = rest[framing+length:]
	}
	return false
}
