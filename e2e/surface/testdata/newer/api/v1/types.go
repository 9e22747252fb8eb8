package v1

const Added = "added"

type Widget struct {
	Name   string
	Size   int64
	Colour string
}
