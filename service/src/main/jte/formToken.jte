@import dev.stackdecoder.service.internal.pages.*
@param Visit visit
<input type="hidden" name="form" value="${visit.formToken()}">
