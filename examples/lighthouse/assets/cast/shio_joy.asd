; Written by sources/cels.py.
@loadcell
@s

*talk
@loop
@macro name=mouth
@copy dx=258 dy=274 sx=%x sy=0 sw=29 sh=21
@wait time=%t
@endmacro
*syllable
@mouth x=29 t=60
@mouth x=58 t=70 cond="intrandom(0, 2)"
@mouth x=0 t=60
@home
@jump target=*syllable
