@import dev.stackdecoder.service.internal.pages.*
@param ReportView view
<table class="stack">
  @for(ReportView.Line line : view.stack())
    <tr class="${line.style()}">
      <td class="number quiet">${line.number()}</td>
      <td class="wide">
        <code>${line.function()}</code>
        @if(line.style().equals("inlined"))<span class="tag" title="Inlined into the frame below">inlined</span>@endif
        @if(line.unwound())<span class="tag" title="The log does not list this frame">unwound</span>@endif
        @if(!line.remark().isEmpty())<span class="tag">${line.remark()}</span>@endif
      </td>
      <td class="place" title="${line.path()}">${line.place()}</td>
      <td class="module">${line.module()}</td>
    </tr>
  @endfor
</table>
