; Written by sources/cels.py.
@loadcell
@loop
@macro name=eyes
@copy dx=211 dy=208 sx=%x sy=20 sw=127 sh=26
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
@copy dx=257 dy=277 sx=%x sy=0 sw=29 sh=20
@wait time=%t
@endmacro
*syllable
@mouth x=29 t=60
@mouth x=58 t=70 cond="intrandom(0, 2)"
@mouth x=0 t=60
@home
@jump target=*syllable
