package v1

const Gone = "gone"

type Widget struct {
	Name string
	Size int32
}
