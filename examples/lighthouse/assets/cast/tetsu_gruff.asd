; Written by sources/cels.py.
@loadcell
@loop
@macro name=eyes
@copy dx=204 dy=210 sx=%x sy=23 sw=126 sh=24
@wait time=%t
@endmacro
*rest
@wait time="&intrandom(2000, 5500)"
*blink
@eyes x=126 t=40
@eyes x=252 t=70
@eyes x=126 t=50
@eyes x=0 t=90
; Now and then, twice.
@jump target=*blink cond="intrandom(0, 4) == 0"
@jump target=*rest

*talk
@loop
@macro name=mouth
@copy dx=252 dy=281 sx=%x sy=0 sw=34 sh=23
@wait time=%t
@endmacro
*syllable
@mouth x=34 t=60
@mouth x=68 t=70 cond="intrandom(0, 2)"
@mouth x=0 t=60
@home
@jump target=*syllable
