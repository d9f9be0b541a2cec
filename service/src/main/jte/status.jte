@import dev.stackdecoder.service.internal.store.*
@param Group group
@template.badge(status = group.reopenedAt() != null ? "reopened" : group.status())
