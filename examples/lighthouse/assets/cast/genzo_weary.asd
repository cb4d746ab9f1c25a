; Written by sources/cels.py.
@loadcell
@s

*talk
@loop
@macro name=mouth
@copy dx=257 dy=284 sx=%x sy=0 sw=28 sh=19
@wait time=%t
@endmacro
*syllable
@mouth x=28 t=60
@mouth x=56 t=70 cond="intrandom(0, 2)"
@mouth x=0 t=60
@home
@jump target=*syllable
