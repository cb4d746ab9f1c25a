; Written by sources/cels.py.
@loadcell
@loop
@macro name=eyes
@copy dx=211 dy=211 sx=%x sy=22 sw=127 sh=23
@wait time=%t
@endmacro
*rest
@wait time="&intrandom(2000, 5500)"
*blink
@eyes x=127 t=40
@eyes x=254 t=70
@eyes x=127 t=50
@eyes x=0 t=90
; Now and then, twice.
@jump target=*blink cond="intrandom(0, 4) == 0"
@jump target=*rest

*talk
@loop
@macro name=mouth
@copy dx=255 dy=282 sx=%x sy=0 sw=33 sh=22
@wait time=%t
@endmacro
*syllable
@mouth x=33 t=60
@mouth x=66 t=70 cond="intrandom(0, 2)"
@mouth x=0 t=60
@home
@jump target=*syllable
