@import dev.stackdecoder.service.internal.pages.*
@param long millis
<time title="${Formats.time(millis)}">${Formats.ago(millis)}</time>
