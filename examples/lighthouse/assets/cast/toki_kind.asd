; Written by sources/cels.py.
@loadcell
@s

*talk
@loop
@macro name=mouth
@copy dx=251 dy=276 sx=%x sy=0 sw=35 sh=20
@wait time=%t
@endmacro
*syllable
@mouth x=35 t=60
@mouth x=70 t=70 cond="intrandom(0, 2)"
@mouth x=0 t=60
@home
@jump target=*syllable
