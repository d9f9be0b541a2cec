@import dev.stackdecoder.service.internal.pages.*
@import dev.stackdecoder.service.internal.store.*
@param java.util.List<Report> reports
@param boolean withApp
@if(reports.isEmpty())
  <p class="empty">No crashes.</p>
@else
  <table class="reports">
    <thead><tr><th>Crash</th>@if(withApp)<th>Application</th>@endif<th>Version</th><th>JDK</th><th>System</th><th>Received</th></tr></thead>
    <tbody>
    @for(Report report : reports)
      <tr>
        <td class="wide">
          @if(!report.state().equals(Report.PROCESSED))@template.badge(report.state())@endif
          <a href="/crashes/${report.id()}">${report.title()}</a>
        </td>
        @if(withApp)<td class="label">${report.app()}</td>@endif
        <td class="label">${report.appVersion()}</td>
        <td class="label" title="${report.jdk()}">${report.jdk()}</td>
        <td class="label">${report.system()}</td>
        <td>@template.time(report.receivedAt())</td>
      </tr>
    @endfor
    </tbody>
  </table>
@endif
