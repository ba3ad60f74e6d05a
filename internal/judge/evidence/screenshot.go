package evidence

import (
	"bytes"
	"fmt"
	"image"
	_ "image/gif" // read, and sent as PNG
	"image/jpeg"
	"image/png"
	"runtime"

	_ "golang.org/x/image/bmp" // read, and sent as PNG
	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // sent as it is, unless it must be scaled
)

// Screenshot is an image that every provider accepts.
type Screenshot struct {
	// Hash is that of the screenshot as it was recorded.
	Hash      string `json:"hash"`
	Width     int    `json:"width"`
	Height    int    `json:"height"`
	MediaType string `json:"media_type"`
	Data      []byte `json:"-"`
}

const (
	// In base64 these stay under Anthropic's 5 MB an image and Google's 20 MB a request.
	maxImageBytes   = 3_700_000
	maxRequestBytes = 14_000_000
	maxPixels       = 100_000_000
)

// decoding bounds the decoded images in memory, however many calls are in flight.
var decoding = make(chan struct{}, runtime.GOMAXPROCS(0))

func (e *Evidence) loadScreenshots(side int) error {
	total := 0
	err := e.eachScreenshot(func(s *Screenshot) (err error) {
		s.Data, err = e.blobs.Get(s.Hash)
		if err != nil {
			return err
		}
		err = s.fit(side, maxImageBytes)
		total += len(s.Data)
		return err
	})
	if err != nil || total <= maxRequestBytes {
		return err
	}
	share := maxRequestBytes / e.Screenshots()
	return e.eachScreenshot(func(s *Screenshot) error { return s.fit(side, share) })
}

func (e *Evidence) eachScreenshot(do func(*Screenshot) error) error {
	for _, step := range e.Steps {
		for i := range step.Screenshots {
			if err := do(&step.Screenshots[i]); err != nil {
				return fmt.Errorf("the screenshot of step %d cannot be read: %w", step.Number, err)
			}
		}
	}
	return nil
}

// fit leaves the bytes as they are when they are within the limits.
func (s *Screenshot) fit(side, size int) error {
	header, format, err := image.DecodeConfig(bytes.NewReader(s.Data))
	if err != nil {
		return err
	}
	if pixels := int64(header.Width) * int64(header.Height); pixels == 0 || pixels > maxPixels {
		return fmt.Errorf("it measures %d by %d pixels, and the limit is %d in all",
			header.Width, header.Height, maxPixels)
	}
	s.Width, s.Height = header.Width, header.Height
	s.MediaType = "image/" + format
	accepted := format == "png" || format == "jpeg" || format == "webp"
	if accepted && max(s.Width, s.Height) <= side && len(s.Data) <= size {
		return nil
	}
	decoding <- struct{}{}
	defer func() { <-decoding }()
	picture, _, err := image.Decode(bytes.NewReader(s.Data))
	if err != nil {
		return err
	}
	// PNG keeps small print sharp, so JPEG is only for what is too large otherwise.
	for lossy := format == "jpeg"; ; lossy = true {
		err := s.encode(scaled(picture, side), lossy)
		if err != nil || len(s.Data) <= size || side == 1 {
			return err
		}
		if lossy {
			side = max(1, max(s.Width, s.Height)*3/4)
		}
	}
}

func (s *Screenshot) encode(picture image.Image, lossy bool) (err error) {
	var encoded bytes.Buffer
	if lossy {
		s.MediaType = "image/jpeg"
		err = jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: 85})
	} else {
		s.MediaType = "image/png"
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture)
	}
	s.Width, s.Height = picture.Bounds().Dx(), picture.Bounds().Dy()
	s.Data = encoded.Bytes()
	return err
}

// scaled draws a picture on white, with its longer side at most side.
func scaled(picture image.Image, side int) image.Image {
	from := picture.Bounds()
	longer := max(from.Dx(), from.Dy())
	side = min(side, longer)
	width, height := max(1, from.Dx()*side/longer), max(1, from.Dy()*side/longer)
	canvas := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(canvas, canvas.Bounds(), image.White, image.Point{}, draw.Src)
	draw.BiLinear.Scale(canvas, canvas.Bounds(), picture, from, draw.Over, nil)
	return canvas
}
