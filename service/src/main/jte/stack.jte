@import dev.stackdecoder.service.internal.pages.*
@import java.util.List
@param List<StackLine> lines
<ol class="stack">
  @for(StackLine line : lines)
    <li class="${line.style()}${line.own() ? " own" : ""}">
      <span class="number quiet">${line.number()}</span>
      <span>
        <code title="${line.shortFunction().equals(line.function()) ? null : line.function()}">${line.shortFunction()}</code>
        @for(String remark : line.remarks())<span class="tag">${remark}</span> @endfor
      </span>
      <span class="where"><span class="place" title="${line.path()}">${line.location()}</span> <span class="module">${line.module()}</span></span>
    </li>
  @endfor
</ol>
