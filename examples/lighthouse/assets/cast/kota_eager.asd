; Written by sources/cels.py.
@loadcell
@loop
@macro name=eyes
@copy dx=194 dy=312 sx=%x sy=19 sw=142 sh=50
@wait time=%t
@endmacro
*rest
@wait time="&intrandom(2000, 5500)"
*blink
@eyes x=142 t=40
@eyes x=284 t=70
@eyes x=142 t=50
@eyes x=0 t=90
; Now and then, twice.
@jump target=*blink cond="intrandom(0, 4) == 0"
@jump target=*rest

*talk
@loop
@macro name=mouth
@copy dx=252 dy=381 sx=%x sy=0 sw=32 sh=19
@wait time=%t
@endmacro
*syllable
@mouth x=32 t=60
@mouth x=64 t=70 cond="intrandom(0, 2)"
@mouth x=0 t=60
@home
@jump target=*syllable
