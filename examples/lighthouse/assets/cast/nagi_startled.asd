; Written by sources/cels.py.
@loadcell
@loop
@macro name=eyes
@copy dx=195 dy=198 sx=%x sy=23 sw=151 sh=51
@wait time=%t
@endmacro
*rest
@wait time="&intrandom(2000, 5500)"
*blink
@eyes x=151 t=40
@eyes x=302 t=70
@eyes x=151 t=50
@eyes x=0 t=90
; Now and then, twice.
@jump target=*blink cond="intrandom(0, 4) == 0"
@jump target=*rest

*talk
@loop
@macro name=mouth
@copy dx=255 dy=274 sx=%x sy=0 sw=30 sh=23
@wait time=%t
@endmacro
*syllable
@mouth x=30 t=60
@mouth x=60 t=70 cond="intrandom(0, 2)"
@mouth x=0 t=60
@home
@jump target=*syllable
