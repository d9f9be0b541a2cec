@import dev.stackdecoder.service.internal.pages.*
@param Visit visit
@param String next
@if(!next.isEmpty())<p class="more"><a class="button" rel="next" href="${visit.with("cursor", next)}">Next page</a></p>@endif
