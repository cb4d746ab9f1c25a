; She blinks, and speaks. まばたき
@loadcell
@loop
@macro name=eyes
@copy dx=2 dy=3 sx=%x sy=0 sw=4 sh=2
@wait time=%t|40
@endmacro
*rest
@wait time="&intrandom(200, 500)"
[eyes x=4][eyes x=8 t=70]
@eval exp="f.blinks++"
@if exp="f.blinks % 3 == 0 && sf.pace != 1"
@eyes x=12
@endif
@eyes x=0
@jump target=*rest

*talk
@loop
*syllable
@copy dx=2 dy=8 sx=4 sy=4 sw=4 sh=2
@wait time=60
@copy dx=2 dy=8 sx=0 sy=4 sw=4 sh=2 cond="intrandom(0, 2)"
@wait time=60
@home
@jump target=*syllable
