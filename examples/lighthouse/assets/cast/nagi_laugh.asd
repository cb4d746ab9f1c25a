; Written by sources/cels.py.
@loadcell
@s

*talk
@loop
@macro name=mouth
@copy dx=246 dy=270 sx=%x sy=0 sw=42 sh=32
@wait time=%t
@endmacro
*syllable
@mouth x=42 t=60
@mouth x=84 t=70 cond="intrandom(0, 2)"
@mouth x=0 t=60
@home
@jump target=*syllable
