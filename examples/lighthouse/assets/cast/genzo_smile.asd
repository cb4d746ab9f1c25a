; Written by sources/cels.py.
@loadcell
@s

*talk
@loop
@macro name=mouth
@copy dx=252 dy=283 sx=%x sy=0 sw=34 sh=20
@wait time=%t
@endmacro
*syllable
@mouth x=34 t=60
@mouth x=68 t=70 cond="intrandom(0, 2)"
@mouth x=0 t=60
@home
@jump target=*syllable
