; Written by sources/cels.py.
@loadcell
@loop
@macro name=eyes
@copy dx=206 dy=207 sx=%x sy=22 sw=128 sh=25
@wait time=%t
@endmacro
*rest
@wait time="&intrandom(2000, 5500)"
*blink
@eyes x=128 t=40
@eyes x=256 t=70
@eyes x=128 t=50
@eyes x=0 t=90
; Now and then, twice.
@jump target=*blink cond="intrandom(0, 4) == 0"
@jump target=*rest

*talk
@loop
@macro name=mouth
@copy dx=256 dy=283 sx=%x sy=0 sw=28 sh=22
@wait time=%t
@endmacro
*syllable
@mouth x=28 t=60
@mouth x=56 t=70 cond="intrandom(0, 2)"
@mouth x=0 t=60
@home
@jump target=*syllable
