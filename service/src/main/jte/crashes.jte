@import dev.stackdecoder.service.internal.pages.*
@import dev.stackdecoder.service.internal.store.*
@param Visit visit
@param java.util.List<Report> reports
@param String next
@template.layout(visit = visit, title = "Crashes", section = "crashes", content = @`
  <div class="heading">
    <h1>Crashes@if(!visit.parameter("group").isEmpty()) of <a href="/groups/${visit.parameter("group")}">one group</a>@endif</h1>
    <nav class="tabs">
      <a href="${visit.with("state", "")}" aria-current="${visit.parameter("state").isEmpty() ? "page" : null}">all</a>
      @for(String state : Report.STATES)<a href="${visit.with("state", state)}" aria-current="${state.equals(visit.parameter("state")) ? "page" : null}">${state}</a>@endfor
    </nav>
  </div>
  <div class="card">@template.reports(reports, true)</div>
  @template.more(visit, next)
`)
