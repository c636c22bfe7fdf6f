// Turns the sheet's pure magenta into the colour of the clothes, and its pure green into that of the hair.
shader_type canvas_item;

uniform vec3 cloth : source_color = vec3(0.3, 0.6, 0.7);
uniform vec3 hair : source_color = vec3(0.4, 0.25, 0.15);

void fragment() {
	vec3 key = texture(TEXTURE, UV).rgb;
	if (key.g == 0.0 && key.r > 0.0) {
		COLOR.rgb = cloth * key.r;
	} else if (key.r == 0.0 && key.g > 0.0) {
		COLOR.rgb = hair * key.g;
	}
}
